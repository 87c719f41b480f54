#include "gpu/raster.hpp"
#include "shader/run/dispatch.hpp"
#include "shader/run/parts.hpp"
#include "shader/run/uniforms.hpp"
#include "shaders/effect_show.hpp"

#include <algorithm>

namespace ghost::shader {
namespace {

using gpu::Binding;

/// Of a compute pass. Even threads that leave at once take time to start.
constexpr double most_threads = 1 << 28;

gpu::Sampling sampling_of(Sampling sampling) {
    return {static_cast<gpu::Sampling::Filter>(sampling.filter), static_cast<gpu::Sampling::Wrap>(sampling.wrap)};
}

Texture::Shape shape_of(const gpu::ImageSpec& spec) {
    return spec.cube ? Texture::Shape::cube : (spec.depth > 1 ? Texture::Shape::volume : Texture::Shape::flat);
}

std::uint32_t divide_up(std::uint64_t count, std::uint32_t each) {
    return static_cast<std::uint32_t>((count + each - 1) / each);
}

} // namespace

Runner::Painting::Painting(Parts& parts, const Job& job, gpu::Image target)
    : parts_(parts), effect_(*parts.effect), job_(job), target_(target), full_size_(parts.gpu.spec(target).size),
      elements_(job.elements != 0 ? job.elements : full_size_.area()) {}

void Runner::Painting::record() {
    Watch& watch = parts_.watch;
    if (!watch.begin(job_)) {
        return show(target_, true);
    }
    const auto scaled = [&](std::uint32_t side) { return static_cast<std::uint32_t>(std::ceil(side * watch.scale())); };
    size_ = {scaled(full_size_.width), scaled(full_size_.height)};
    Held<gpu::Image>& kept = watch.guarded() ? parts_.next_picture : parts_.last_picture;
    provide(parts_.gpu, kept, parts_.gpu.spec(target_));
    parts_.canvases.begin(job_, size_, watch.scale());
    parts_.imports.begin();
    parts_.state.begin(job_.advance);

    for (std::uint32_t index = 0; index < effect_.passes.size(); ++index) {
        const EffectPass& pass = effect_.passes[index];
        pass.hardened.draws || !pass.fragment.empty() ? draw(index, *kept) : compute(index);
    }
    if (!direct_ || watch.guarded()) {
        show(*kept, false);
    }
    parts_.state.end(watch.guarded() ? watch.verdict() : gpu::Buffer{});
    watch.end();
    if (watch.guarded()) {
        std::swap(parts_.last_picture, parts_.next_picture);
    }
}

gpu::Label Runner::Painting::label_of(const EffectPass& pass) const {
    return pass.hardened.guarded ? parts_.watch.label() : parts_.options.label;
}

gpu::Image Runner::Painting::find_texture(const EffectPass& pass, const Texture& texture) {
    using enum Texture::Source;
    if (texture.source == input || texture.source == file) {
        if (const gpu::Image image = parts_.imports.find(job_, pass, texture)) {
            return image;
        }
    }
    switch (texture.source == input ? texture.unwired : texture.source) {
    case target:
        return parts_.canvases.read(texture.index, wants_mips(pass, texture));
    case noise:
        return parts_.supplies.noise(texture);
    case waveform:
    case spectrum:
    case audio_rows:
    case keyboard:
        return parts_.options.data ? parts_.options.data(texture) : gpu::Image{};
    default:
        return {};
    }
}

void Runner::Painting::bind_inputs(std::uint32_t index, Size size) {
    const EffectPass& pass = effect_.passes[index];
    std::vector<Binding>& bindings = parts_.bindings;
    bindings.assign(pass.blocks.size(), {});
    parts_.texture_specs.clear();
    for (const Texture& texture : pass.textures) {
        gpu::Image image = find_texture(pass, texture);
        if (!image || shape_of(parts_.gpu.spec(image)) != texture.shape) {
            image = parts_.supplies.blank(texture.shape);
        }
        parts_.texture_specs.push_back(parts_.gpu.spec(image));
        bindings.push_back(texture.combined ? Binding::sample(image, sampling_of(texture.sampling))
                                            : Binding::read(image));
    }
    for (const Sampler& sampler : pass.samplers) {
        bindings.push_back(Binding::sampler(sampling_of(sampler.sampling)));
    }
    parts_.uniform_bytes.resize(std::ranges::fold_left(
        pass.blocks, std::size_t{0}, [](std::size_t sum, const UniformBlock& block) { return sum + block.bytes; }));
    std::span<std::byte> room = parts_.uniform_bytes;
    for (std::size_t block = 0; block < pass.blocks.size(); ++block) {
        const std::span<std::byte> bytes = room.first(pass.blocks[block].bytes);
        fill_uniforms(effect_, job_, {index, size, parts_.texture_specs}, pass.blocks[block], bytes);
        bindings[block] = Binding::uniforms(bytes);
        room = room.subspan(bytes.size());
    }
}

void Runner::Painting::bind_storage(std::uint32_t index) {
    const EffectPass& pass = effect_.passes[index];
    for (const Written& image : pass.images) {
        parts_.bindings.push_back(Binding::write(parts_.canvases.write(image.index, index, true)));
    }
    for (const Written& image : pass.images) {
        parts_.canvases.commit(image.index);
    }
    for (const Written& buffer : pass.buffers) {
        const Storage& storage = effect_.storages[buffer.index];
        const std::uint64_t bytes =
            storage.fixed_bytes + (storage.stride * (storage.length != 0 ? storage.length : elements_));
        parts_.bindings.push_back(Binding::write(parts_.state.working(buffer.index, (bytes + 3) / 4 * 4)));
    }
    if (pass.hardened.guarded) {
        parts_.bindings.push_back(Binding::write(parts_.watch.verdict()));
        parts_.bindings.push_back(Binding::write(parts_.supplies.ledger()));
    }
}

void Runner::Painting::draw(std::uint32_t index, gpu::Image kept) {
    const EffectPass& pass = effect_.passes[index];
    Canvases& canvases = parts_.canvases;
    const std::uint32_t canvas = pass.target.value_or(canvases.picture());
    const Size size = canvases.spec(canvas).size;
    bind_inputs(index, size);
    bind_storage(index);

    const bool keeps =
        pass.target && effect_.targets[canvas].persistent && (pass.hardened.discards || !pass.vertex.empty());
    direct_ = pass.hardened.draws && !pass.target && !effect_.shown && size == full_size_ &&
              index + 1 == effect_.passes.size();
    const gpu::Image to = direct_ ? kept : canvases.write(canvas, index, keeps);
    if (!direct_ && (!canvases.spec(canvas).cube || pass.face == 5)) {
        canvases.commit(canvas);
    }
    PassConstants constants{.size = {size.width, size.height},
                            .face = pass.face,
                            .flags = (direct_ ? flag_direct : 0) | (effect_.opaque ? flag_opaque : 0) |
                                     (effect_.bottom_up ? flag_flip : 0) | (keeps ? flag_keeps : 0) |
                                     (job_.data ? flag_data : 0)};
    parts_.watch.allow(index, size, 1, constants);
    if (!pass.hardened.draws) {
        const auto clear = keeps ? std::nullopt : std::optional(std::array<float, 4>{});
        gpu::Pass drawing = parts_.gpu.pass(label_of(pass));
        drawing.bind(parts_.bindings);
        return drawing.draw((*parts_.programs)[index], {.colors = {{{to, pass.face, clear}}}}, constants);
    }

    parts_.bindings.push_back(Binding::write(to));
    if (!pass.target) {
        parts_.bindings.push_back(Binding::write(direct_ ? target_ : to));
    }
    gpu::Groups groups = gpu::cover(size, {tile_width, tile_height});
    if (const std::uint32_t slices = parts_.watch.slices(index); slices > 1) {
        groups.y = divide_up(groups.y, slices);
        parts_.gpu.split();
    }
    for (; constants.first_row < size.height; constants.first_row += groups.y * tile_height) {
        gpu::Pass slice = parts_.gpu.pass(label_of(pass));
        slice.bind(parts_.bindings);
        slice.dispatch((*parts_.programs)[index], groups, constants);
    }
}

void Runner::Painting::compute(std::uint32_t index) {
    const EffectPass& pass = effect_.passes[index];
    bind_inputs(index, size_);
    bind_storage(index);
    const auto [width, height, depth] = pass.workgroup;
    gpu::Groups groups = gpu::cover(size_, {width, height});
    if (pass.threads[0] != 0) {
        groups = {divide_up(pass.threads[0], width), divide_up(std::max(pass.threads[1], 1U), height),
                  divide_up(std::max(pass.threads[2], 1U), depth)};
    } else if (height == 1 && depth == 1 && !pass.covers_picture) {
        groups = {divide_up(elements_, width)};
    }
    const double crowd = 1.0 * width * height * depth;
    if (const double threads = crowd * groups.x * groups.y * groups.z; threads > most_threads) {
        fail("\"{}\" would have {:.0f} threads, and the limit is {:.0f}", pass.name, threads, most_threads);
    }
    if (parts_.options.miniature) {
        groups = {std::min(groups.x, 4U), std::min(groups.y, 4U), 1};
    }
    PassConstants constants{};
    parts_.watch.allow(index, {groups.x, groups.y}, crowd * groups.z, constants);
    gpu::Pass dispatch = parts_.gpu.pass(label_of(pass));
    dispatch.bind(parts_.bindings);
    dispatch.dispatch((*parts_.programs)[index], groups, constants);
}

void Runner::Painting::show(gpu::Image kept, bool frozen) {
    gpu::Gpu& gpu = parts_.gpu;
    const gpu::Image blank = parts_.supplies.blank();
    const gpu::Image drawn =
        frozen || direct_ ? blank : parts_.canvases.read(effect_.shown.value_or(parts_.canvases.picture()), false);
    const bool guarded = parts_.watch.guarded();
    const gpu::Buffer verdict = guarded && !frozen ? parts_.watch.verdict() : parts_.supplies.acquittal();
    gpu::Pass pass = gpu.pass(parts_.options.label);
    dispatch_over(
        pass, gpu.pipeline(shaders::effect_show), full_size_, direct_ ? verdict : gpu::Buffer{},
        ShowConstants{.verdict = pass.read(verdict),
                      .drawn = pass.read(drawn),
                      .last = pass.read((guarded || frozen) && parts_.last_picture ? *parts_.last_picture : blank),
                      .target = pass.write(target_),
                      .kept = pass.write(kept),
                      .frozen = frozen ? 1U : 0U,
                      .flip = effect_.bottom_up ? 1U : 0U,
                      .opaque = effect_.opaque ? 1U : 0U,
                      .data = job_.data ? 1U : 0U});
}

} // namespace ghost::shader
