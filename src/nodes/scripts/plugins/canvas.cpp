#include "nodes/scripts/plugins/canvas.hpp"

#include "base/limits.hpp"
#include "gpu/gpu.hpp"
#include "image/compositor.hpp"

#include <algorithm>

namespace ghost::nodes::plugins {

Canvas::Canvas(image::Compositor& images, bool moving)
    : images_(images), texels_(images, moving), converted_(images, moving) {}

Canvas::~Canvas() {
    images_.gpu().destroy(shown_.texture);
    images_.gpu().destroy(draft_.texture);
}

std::byte* Canvas::draft(Size size) {
    if (size.area() == 0 || std::max(size.width, size.height) > limits::image_side) {
        fail("an image cannot be {}x{}; a side is from 1 to {}", size.width, size.height, limits::image_side);
    }
    if (size == draft_.size) {
        std::ranges::fill(*draft_.pixels, std::byte{});
    } else {
        const auto pixels = std::make_shared<std::vector<std::byte>>(size.area() * 4);
        images_.gpu().destroy(draft_.texture);
        draft_ = {size, pixels};
    }
    return draft_.pixels->data();
}

image::Wire Canvas::show() {
    static const image::Operator& convert = image::find_operator("file");
    if (draft_.size != shown_.size || *draft_.pixels != *shown_.pixels) {
        gpu::Gpu& gpu = images_.gpu();
        if (draft_.texture) {
            gpu.upload(draft_.texture, *draft_.pixels);
        } else {
            draft_.texture = gpu.create_image({draft_.size, gpu::Format::rgba8}, {*draft_.pixels, draft_.pixels});
        }
        std::swap(draft_, shown_);
        converted_.apply(convert, {shown_.texture}, {.like = texels_.show(shown_.texture)});
    }
    return converted_.wire();
}

} // namespace ghost::nodes::plugins
