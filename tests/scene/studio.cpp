#include "studio.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ghost::test {

std::string SceneStudio::add(std::string_view type, std::string_view inputs, std::string name) {
    name = name.empty() ? fmt::format("n{}", count_++) : name;
    std::string wired;
    for (std::size_t at = inputs.find('@'); at != std::string_view::npos; at = inputs.find('@')) {
        const std::size_t end = std::min(inputs.find_first_of(",] \n", at), inputs.size());
        wired += fmt::format(R"({}{{"from": "{}"}})", inputs.substr(0, at), inputs.substr(at + 1, end - at - 1));
        inputs.remove_prefix(end);
    }
    nodes_ += fmt::format(R"({}"{}": {{"type": "{}", "inputs": {{{}{}}}}})", nodes_.empty() ? "" : ",\n", name, type,
                          wired, inputs);
    return "@" + name;
}

void SceneStudio::view(const std::string& name, std::string_view inputs, std::string_view output) {
    watch(name, fmt::format("{}.{}", add("scene.render", fmt::format(R"("curve": "none", {})", inputs)), output));
}

void SceneStudio::watch(const std::string& name, std::string_view wire) {
    watched_ += fmt::format("{}{}", watched_.empty() ? "" : ", ", wire);
    places_.emplace(name, places_.size());
}

void SceneStudio::add_props() {
    add("scene.camera", R"("position": [0, 0, 0.5], "fov": 90, "orthographic": true, "far": 2)", "flat");
    add("mesh.triangles", R"("positions": [[-0.5, 0.5, 0], [-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0]],
        "indices": [0, 1, 2, 0, 2, 3], "uvs": [[0, 0], [0, 1], [1, 1], [1, 0]])",
        "card");
    add("material.pbr", R"("unlit": true)", "glow");
}

std::string SceneStudio::card(std::string_view material, std::string_view placing) {
    return add("scene.object",
               fmt::format(R"("mesh": @card, "material": {}, {})", add("material.pbr", material), placing));
}

void SceneStudio::flat(const std::string& name, std::string_view scene, std::string_view output) {
    view(name, fmt::format(R"("camera": @flat, "preset": "eco", "scene": [{}])", scene), output);
}

std::string SceneStudio::show(std::string_view output) const {
    return fmt::format(R"({{"ghostlight": 1, "size": [{}, {}], "output": "{}", "nodes": {{{}}}}})", size.width,
                       size.height, output, nodes_);
}

void SceneStudio::render(int frames) {
    frames_ = frames;
    add("time.clock", "", "time");
    add("math.modulo", fmt::format(R"("a": @time.frame, "b": {})", frames), "frame");
    const std::string index = add("math.divide", fmt::format(R"("a": @time.frame, "b": {})", frames));
    add("image.switch", fmt::format(R"("images": [{}], "index": {})", watched_, index), "shown");
    pictures_ = test::render(folder, show("shown"), frames * static_cast<int>(places_.size()), {"--alpha"});
}

void SceneStudio::render_without(const std::string& feature) {
    const Finished finished = ghostlight(
        folder, {"render", "show.json", "--frames", std::to_string(pictures_.size()), "--alpha", "--out", "less%d.png"},
        {"GHOSTLIGHT_GPU_OFF=" + feature});
    if (finished.exit.code != 0) {
        fail("{}", finished.errors);
    }
    for (std::size_t index = 0; index < pictures_.size(); ++index) {
        pictures_[index] = io::read_png(folder / fmt::format("less{}.png", index));
    }
}

const io::Picture& SceneStudio::picture(const std::string& name, int frame) const {
    return pictures_.at((places_.at(name) * frames_) + frame);
}

Rgba SceneStudio::at(const std::string& name, double x, double y, int frame) const {
    return pixel(picture(name, frame), static_cast<std::uint32_t>((size.width / 2.0) + (x * size.height)),
                 static_cast<std::uint32_t>((0.5 - y) * size.height));
}

double SceneStudio::light(const std::string& name, int frame, double x, int channel) const {
    double sum = 0;
    for (int tap = 0; tap < 25; ++tap) {
        const int row = tap / 5;
        const double code = at(name, x + (((tap % 5) - 2) / 64.0), (row - 2) / 64.0, frame)[channel] / 255.0;
        sum += code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
    }
    return sum / 25;
}

int SceneStudio::differing(const std::string& first, const std::string& second, int tolerance, int frame) const {
    int count = 0;
    for (std::uint32_t at = 0; at < size.area(); ++at) {
        const auto in = [&](const std::string& name) {
            return pixel(picture(name, frame), at % size.width, at / size.width);
        };
        count += std::ranges::equal(in(first), in(second), [&](int a, int b) { return std::abs(a - b) <= tolerance; })
                     ? 0
                     : 1;
    }
    return count;
}

std::string quarters_png() {
    std::vector<std::byte> bytes;
    for (std::size_t at = 0; at < 256; ++at) {
        for (const int channel : std::array{red, green, blue, white}[(at % 16 / 8) + (at / 128 * 2)]) {
            bytes.push_back(static_cast<std::byte>(channel));
        }
    }
    return io::encode_png(bytes, {16, 16}, false);
}

int covered(const io::Picture& picture) {
    int count = 0;
    for (std::uint32_t at = 0; at < picture.size.area(); ++at) {
        count += pixel(picture, at % picture.size.width, at / picture.size.width)[3] != 0 ? 1 : 0;
    }
    return count;
}

int level(double light) {
    const double code = light <= 0.0031308 ? light * 12.92 : (1.055 * std::pow(light, 1 / 2.4)) - 0.055;
    return static_cast<int>(std::lround(255 * std::clamp(code, 0.0, 1.0)));
}

} // namespace ghost::test
