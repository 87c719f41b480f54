#include "studio.hpp"

#include <glm/gtc/packing.hpp>

#include <random>

namespace ghost::test {

void Probe::paint(gpu::Gpu& gpu, std::span<const image::Picture> inputs, const image::Picture& target) {
    static const gpu::Label label("probe");
    if (throws) {
        fail("the probe is broken");
    }
    ++paints;
    extent = target;
    if (reads) {
        readback = gpu.read_back(inputs[0].image);
    }
    if (gpu.spec(inputs[0].image) == gpu.spec(target.image)) {
        gpu.copy(label, inputs[0].image, target.image);
    } else {
        gpu.clear(label, target.image);
    }
}

std::vector<float> Probe::seen() const {
    const std::span<const std::byte> bytes = readback.wait();
    std::vector<float> channels;
    for (const std::uint16_t half : std::span(reinterpret_cast<const std::uint16_t*>(bytes.data()), bytes.size() / 2)) {
        channels.push_back(glm::unpackHalf1x16(half));
    }
    return channels;
}

Studio::Studio(shader::CompilerOptions options)
    : compiler(std::move(options)), images(gpu, compiler, [this] {
          ++arrivals;
          arrivals.notify_all();
      }) {
    images.set_size(size, size);
}

Wire Studio::apply(std::string_view op, std::initializer_list<image::Argument> arguments, bool moving) {
    return stage(moving).apply(image::find_operator(op), arguments);
}

Wire Studio::probe(Probe& probe, Wire input, bool moving) { return stage(moving).paint(probe, {&input, 1}); }

Wire Studio::grey(image::Stage& stage, double value) {
    static const image::Operator& gradient = image::find_operator("gradient");
    const image::Stop stop{{value, value, value, 1}, 0};
    return stage.apply(gradient, {std::span(&stop, 1), 0.0, glm::dvec2(0), glm::dvec2(1, 0), 1.0, 0.0, 0.0});
}

gpu::Image Studio::texture(unsigned seed, Size extent) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> unit;
    const auto pixels = std::make_shared<std::vector<std::uint64_t>>(extent.area());
    for (std::uint64_t& pixel : *pixels) {
        const float alpha = std::clamp((unit(random) * 2) - 0.2F, 0.0F, 1.0F);
        pixel = glm::packHalf4x16(glm::vec4{unit(random), unit(random), unit(random), 1} * alpha);
    }
    return gpu.create_image({extent}, {std::as_bytes(std::span(*pixels)), pixels});
}

std::uint64_t Studio::frame(bool runs) {
    const std::uint64_t before = gpu.figures().dispatches;
    images.begin_frame(runs);
    images.wait();
    images.draw();
    gpu.submit();
    return gpu.figures().dispatches - before;
}

Bytes4 Studio::corner(gpu::Image of) {
    const gpu::Readback readback = gpu.read_back(of ? of : images.picture());
    gpu.submit();
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(readback.wait().data());
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

} // namespace ghost::test
