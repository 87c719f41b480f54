#include "scene/textures.hpp"

#include "scene/texture.h"
#include "shaders/blur_panorama.hpp"
#include "shaders/scene_texture.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.textures");

bool holds_data(Usage usage) { return usage == Usage::data || usage == Usage::heights; }

} // namespace

Texture::Texture(Textures& textures, image::Wire source, Usage use)
    : wire(source), usage(use), textures_(textures), place_(textures.places_.add(true)) {}

Texture::Texture(Textures& textures, const gpu::ImageSpec& spec, gpu::Contents contents)
    : Texture(textures, image::Wire(), Usage::color) {
    image_ = textures.gpu_.create_image(spec, std::move(contents));
}

bool Texture::arrive(bool hurried) {
    if (hurried && !textures_.gpu_.ready(image_)) {
        return false;
    }
    textures_.table.set(number(), {textures_.gpu_.constant(image_)});
    return true;
}

Texture::~Texture() {
    textures_.gpu_.destroy(image_);
    textures_.gpu_.destroy(blurs_);
    textures_.places_.erase(place_);
    textures_.shared_.erase({wire.index, wire.generation, usage});
}

void Texture::follow(const image::Picture& picture, std::uint64_t epoch) {
    gpu::Gpu& gpu = textures_.gpu_;
    if (image_ && picture.version == picture_version_ && epoch == epoch_ && gpu.spec(image_).size == picture.size) {
        return;
    }
    const bool is_data = holds_data(usage);
    const bool as_it_is = !is_data && gpu.spec(picture.image).format == gpu::Format::rgba8_srgb;
    const bool encodes = is_data && !picture.data;
    const gpu::ImageSpec spec{.size = picture.size,
                              .format = as_it_is                          ? gpu::Format::rgba8_srgb
                                        : encodes && usage == Usage::data ? gpu::Format::rgba8
                                                                          : gpu::Format::rgba16f,
                              .mips = true};
    if (!image_ || gpu.spec(image_) != spec) {
        gpu.destroy(std::exchange(image_, gpu.create_image(spec)));
    }
    if (as_it_is) {
        gpu.copy(label, picture.image, image_);
    } else {
        gpu::Pass pass = gpu.pass(label);
        pass.dispatch(gpu.pipeline(shaders::scene_texture), gpu::cover(picture.size, {pixel_group, pixel_group}),
                      TextureConstants{pass.read(picture.image), pass.write(image_), encodes ? 1U : 0U});
    }
    gpu.make_mips(label, image_);
    picture_version_ = picture.version;
    epoch_ = epoch;
    published_ = false;
}

std::uint64_t Texture::publish() {
    if (!published_) {
        const ReadImage blurs = usage == Usage::panorama ? blur() : ReadImage{};
        textures_.table.set(number(), {textures_.gpu_.constant(image_), holds_data(usage) ? 0U : 1U, blurs});
        published_ = true;
        ++copies_;
    }
    return copies_;
}

ReadImage Texture::blur() {
    constexpr Size size{blur_count * blur_side, blur_side};
    gpu::Gpu& gpu = textures_.gpu_;
    blurs_ = blurs_ ? blurs_ : gpu.create_image({size});
    {
        gpu::Pass pass = gpu.pass(label);
        pass.dispatch(gpu.pipeline(shaders::blur_panorama), gpu::cover(size, {pixel_group, pixel_group}),
                      TextureConstants{pass.read(image_), pass.write(blurs_)});
    }
    return gpu.constant(blurs_);
}

std::shared_ptr<Texture> Textures::of(image::Wire wire, Usage usage) {
    if (!wire) {
        return nullptr;
    }
    std::weak_ptr<Texture>& known = shared_[{wire.index, wire.generation, usage}];
    std::shared_ptr<Texture> texture = known.lock();
    if (!texture) {
        known = texture = std::make_shared<Texture>(*this, wire, usage);
    }
    return texture;
}

} // namespace ghost::scene
