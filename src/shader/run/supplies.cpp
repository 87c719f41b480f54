#include "shader/run/supplies.hpp"

#include "base/hash.hpp"
#include "shader/run/programs.hpp"

#include <algorithm>

namespace ghost::shader {
namespace {

/// In a flat one, red repeats green and blue repeats alpha from 37 across and 17 along. Shaders lean on that to get
/// two layers of a 3D noise from one fetch.
std::vector<std::byte> make_noise(const gpu::ImageSpec& spec, bool grey, bool upside_down) {
    const auto [width, height] = spec.size;
    const auto random = [&](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
        const std::array place{x % width, y % height, z};
        return hash(std::as_bytes(std::span(place)));
    };
    const std::uint32_t along = upside_down ? 17 : (17 * height) - 17;
    std::vector<std::byte> bytes;
    bytes.reserve(spec.bytes());
    for (std::uint32_t z = 0; z < spec.depth; ++z) {
        for (std::uint32_t y = 0; y < height; ++y) {
            for (std::uint32_t x = 0; x < width; ++x) {
                const std::uint64_t own = random(x, y, z);
                const std::uint64_t other = spec.depth == 1 ? random(x + 37, y + along, z) : own >> 16;
                for (const std::uint64_t channel :
                     grey ? std::array{own, own, own, UINT64_MAX} : std::array{other, own, other >> 8, own >> 8}) {
                    bytes.push_back(static_cast<std::byte>(channel));
                }
            }
        }
    }
    return bytes;
}

} // namespace

gpu::ImageSpec shaped(Size size, Texture::Shape shape, gpu::Format format) {
    if (shape == Texture::Shape::flat) {
        return {size, format};
    }
    const bool cube = shape == Texture::Shape::cube;
    return {
        .size = {size.width, size.width}, .format = format, .depth = cube ? 6 : std::max(size.width, 2U), .cube = cube};
}

gpu::Image Supplies::blank(Texture::Shape shape) {
    Held<gpu::Image>& image = blanks_[std::to_underlying(shape)];
    provide(gpu, image, shaped({1, 1}, shape, gpu::Format::rgba8));
    return *image;
}

gpu::Image Supplies::noise(const Texture& texture) {
    const bool grey = texture.index == 1;
    Held<gpu::Image>& image =
        noises_[{texture.size.width, texture.size.height, texture.shape, grey, texture.upside_down}];
    if (!image) {
        gpu::ImageSpec spec = shaped(texture.size, texture.shape, gpu::Format::rgba8);
        spec.mips = true;
        const auto bytes = std::make_shared<std::vector<std::byte>>(make_noise(spec, grey, texture.upside_down));
        image = {gpu, gpu.create_image(spec, {*bytes, bytes})};
    }
    return *image;
}

gpu::Buffer Supplies::acquittal() {
    provide(gpu, acquittal_, sizeof(std::uint32_t));
    return *acquittal_;
}

gpu::Buffer Supplies::ledger_after(std::uint32_t frames) {
    if (std::exchange(ledger_serial_, gpu.serial()) != gpu.serial()) {
        std::swap(ledgers_[0], ledgers_[1]);
    }
    provide(gpu, ledgers_[frames], sizeof(std::uint32_t));
    return *ledgers_[frames];
}

std::shared_ptr<const Programs> Supplies::programs(const Effect& effect) {
    std::shared_ptr<const Programs> programs = programs_[&effect].lock();
    if (!programs) {
        std::erase_if(programs_, [](const auto& entry) { return entry.second.expired(); });
        programs_[&effect] = programs = std::make_shared<const Programs>(gpu, effect);
    }
    return programs;
}

std::shared_ptr<const gpu::Label> Supplies::lend_label() {
    const auto spare = std::ranges::find(labels_, 1, [](const auto& label) { return label.use_count(); });
    return spare != labels_.end()
               ? *spare
               : labels_.emplace_back(std::make_shared<gpu::Label>("shader " + std::to_string(labels_.size() + 1)));
}

} // namespace ghost::shader
