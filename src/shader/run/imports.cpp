#include "shader/run/imports.hpp"

#include "base/hash.hpp"
#include "shader/run/kernels.h"
#include "shaders/effect_import.hpp"

#include <algorithm>

namespace ghost::shader {
namespace {

constexpr std::uint32_t faces = 6;

bool is_picture(const Texture& texture) {
    return texture.source == Texture::Source::input || texture.source == Texture::Source::file;
}

} // namespace

bool wants_mips(const EffectPass& pass, const Texture& texture) {
    const auto has_mips = [](const auto& each) { return each.sampling.filter == Sampling::Filter::mipmap; };
    return has_mips(texture) || (!texture.combined && std::ranges::any_of(pass.samplers, has_mips));
}

Imports::Imports(gpu::Gpu& gpu, const Effect& effect, gpu::Label label) : gpu_(gpu), effect_(effect), label_(label) {}

bool Imports::ready() {
    const auto imports = [](const EffectPass& pass) { return std::ranges::any_of(pass.textures, is_picture); };
    return std::ranges::none_of(effect_.passes, imports) || gpu_.ready(gpu_.pipeline(shaders::effect_import));
}

gpu::Image Imports::find(const Job& job, const EffectPass& pass, const Texture& texture) {
    const bool wired = texture.input < job.inputs.size() && job.inputs[texture.input].picture.image;
    const bool file = texture.source == Texture::Source::file || (texture.unwired == Texture::Source::file && !wired);
    const bool cube = texture.shape == Texture::Shape::cube;
    const Form form{.file = file,
                    .index = file ? texture.index : texture.input,
                    .cube = cube,
                    .flip = !cube && effect_.bottom_up != texture.upside_down,
                    .linear_light = texture.linear_light,
                    .mips = wants_mips(pass, texture)};
    std::span<const Feed> feeds;
    if (const std::uint32_t count = cube ? faces : 1; file && form.index + count <= job.pictures.size()) {
        feeds = job.pictures.subspan(form.index, count);
    } else if (!file && form.index < job.inputs.size()) {
        feeds = {&job.inputs[form.index].picture, 1};
    }
    auto entry = std::ranges::find(entries_, form, &Entry::form);
    if (entry == entries_.end()) {
        entry = entries_.emplace(entry, form);
    }
    if (feeds.empty() || texture.shape == Texture::Shape::volume ||
        std::ranges::contains(feeds, gpu::Image{}, &Feed::image)) {
        entry->image = {};
        return {};
    }
    convert(feeds, *entry);
    return *entry->image;
}

void Imports::convert(std::span<const Feed> feeds, Entry& entry) {
    const Form& form = entry.form;
    const bool panorama = form.cube && feeds.size() == 1;
    Size size = gpu_.spec(feeds[0].image).size;
    size.width = panorama ? std::max({size.width / 4, size.height / 2, 1U}) : size.width;
    gpu::ImageSpec spec = shaped(size, form.cube ? Texture::Shape::cube : Texture::Shape::flat,
                                 feeds[0].data ? gpu::Format::rgba32f : gpu::Format::rgba16f);
    spec.mips = form.mips;
    std::uint64_t version = gpu_.epoch();
    for (const Feed& feed : feeds) {
        const std::array known{feed.version, feed.version == 0 ? painting_ : 0};
        version = hash(std::as_bytes(std::span(known)), version);
    }
    if (!provide(gpu_, entry.image, spec) && entry.version == version) {
        return;
    }
    entry.version = 0;
    gpu::Groups groups = gpu::cover(spec.size, {kernel_side, kernel_side});
    groups.z = panorama ? faces : 1;
    for (std::uint32_t face = 0; face < feeds.size(); ++face) {
        gpu::Pass pass = gpu_.pass(label_);
        pass.dispatch(gpu_.pipeline(shaders::effect_import), groups,
                      ImportConstants{.source = pass.read(feeds[face].image),
                                      .target = pass.write(*entry.image),
                                      .size = {spec.size.width, spec.size.height},
                                      .kind = panorama ? import_panorama : (form.cube ? import_face : import_flat),
                                      .face = face,
                                      .flip = form.flip ? 1U : 0U,
                                      .linear_light = form.linear_light ? 1U : 0U,
                                      .data = feeds[face].data ? 1U : 0U});
    }
    if (form.mips) {
        gpu_.make_mips(label_, *entry.image);
    }
    entry.version = version;
}

} // namespace ghost::shader
