#include "gallery.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <ranges>

namespace ghost::test {
namespace {

constexpr glm::dvec2 sides(gallery_size.width, gallery_size.height);

constexpr std::string_view ramp_nodes = R"(
    "time": {"type": "time.clock"},
    "reds": {"type": "image.gradient", "inputs": {"colors": [[0.2, 0, 0.4, 1], [0.9, 0, 0.4, 1]]}},
    "greens": {"type": "image.gradient", "inputs": {"colors": [[0, 0.2, 0, 1], [0, 0.9, 0, 1]], "angle": 0.25}},
    "ramp": {"type": "image.blend", "inputs": {"a": @reds, "b": @greens, "mode": "add"}},)";

std::string with_wires(std::string text) {
    for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
        const std::size_t end = text.find_first_of(",]} ", at);
        text.replace(at, end - at, fmt::format(R"({{"from": "{}"}})", text.substr(at + 1, end - at - 1)));
    }
    return text;
}

void expect_picture(const Exhibit& exhibit, const io::Picture& picture) {
    std::uint64_t checked = 0;
    for (const auto [y, x] : std::views::cartesian_product(std::views::iota(0U, gallery_size.height),
                                                           std::views::iota(0U, gallery_size.width))) {
        const glm::dvec2 centre(x + 0.5, y + 0.5);
        const std::optional<Paint> paint =
            exhibit.expected({centre / sides, (centre - sides / 2.0) / glm::dvec2(sides.y, -sides.y)});
        if (!paint) {
            continue;
        }
        ++checked;
        const Rgba actual = pixel(picture, x, y);
        const Paint wanted = glm::clamp(*paint, 0.0, 1.0) * 255.0;
        for (int channel = wanted.a < 2 ? 3 : 0; channel < 4; ++channel) {
            ASSERT_NEAR(actual[channel], wanted[channel], exhibit.tolerance)
                << exhibit.type << " " << exhibit.inputs << " at " << x << ", " << y << " channel " << channel;
        }
    }
    EXPECT_GT(checked, gallery_size.area() / 4) << exhibit.type << " " << exhibit.inputs;
}

} // namespace

std::vector<io::Picture> render_gallery(std::span<const Exhibit> exhibits, std::string_view others,
                                        std::vector<std::string> options) {
    std::string nodes = fmt::format("{}{}{}", ramp_nodes, others, others.empty() ? "" : ",");
    std::string wires;
    for (const auto [index, exhibit] : std::views::enumerate(exhibits)) {
        nodes += fmt::format(R"("n{}": {{"type": "{}", "inputs": {{{}}}}},)", index, exhibit.type, exhibit.inputs);
        wires += fmt::format("{}@n{}", index == 0 ? "" : ", ", index);
    }
    options.emplace_back("--alpha");
    const std::string show = fmt::format(R"({{"ghostlight": 1, "size": [{}, {}], "output": "shown", "nodes": {{{}
        "shown": {{"type": "image.switch", "inputs": {{"images": [{}], "index": @time.frame}}}}}}}})",
                                         gallery_size.width, gallery_size.height, nodes, wires);
    return render(Scratch(), with_wires(show), static_cast<int>(exhibits.size()), options);
}

void expect_gallery(const std::vector<Exhibit>& exhibits, std::string_view others) {
    const std::vector<io::Picture> pictures = render_gallery(exhibits, others);
    ASSERT_EQ(pictures.size(), exhibits.size());
    for (const auto [exhibit, picture] : std::views::zip(exhibits, pictures)) {
        expect_picture(exhibit, picture);
    }
}

Paint ramp(glm::dvec2 uv) {
    uv = glm::clamp(uv, 0.5 / sides, 1.0 - 0.5 / sides);
    return {0.2 + (0.7 * uv.x), 0.9 - (0.7 * uv.y), 0.4, 1};
}

Paint ramp_at(glm::dvec2 position) { return ramp({0.5 + (position.x * sides.y / sides.x), 0.5 - position.y}); }

glm::dvec3 decoded(glm::dvec3 code) {
    return glm::mix(glm::pow((code + 0.055) / 1.055, glm::dvec3(2.4)), code / 12.92,
                    glm::lessThanEqual(code, glm::dvec3(0.04045)));
}

glm::dvec3 encoded(glm::dvec3 light) {
    return glm::mix(1.055 * glm::pow(light, glm::dvec3(1 / 2.4)) - 0.055, light * 12.92,
                    glm::lessThanEqual(light, glm::dvec3(0.0031308)));
}

double luma(glm::dvec3 color) { return glm::dot(color, {0.2126, 0.7152, 0.0722}); }

} // namespace ghost::test
