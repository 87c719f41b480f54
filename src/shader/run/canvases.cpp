#include "shader/run/canvases.hpp"

#include "base/limits.hpp"
#include "shader/run/imports.hpp"
#include "shader/run/programs.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::shader {

Canvases::Canvases(gpu::Gpu& gpu, const Effect& effect, State& state, const RunnerOptions& options)
    : gpu_(gpu), effect_(effect), state_(state), options_(options) {
    const auto parse = [&](const std::string& text) {
        return text.empty() ? std::nullopt : std::optional<Formula>(std::in_place, text, effect);
    };
    for (const Target& target : effect.targets) {
        const auto shape = target.cube ? Texture::Shape::cube : Texture::Shape::flat;
        canvases_.emplace_back(shaped({}, shape, target.format), target.persistent, parse(target.width),
                               parse(target.height));
    }
    canvases_.emplace_back(gpu::ImageSpec{.format = picture_format});
    for (std::uint32_t index = 0; index < canvases_.size(); ++index) {
        plan(index);
    }
}

void Canvases::plan(std::uint32_t index) {
    Canvas& canvas = canvases_[index];
    for (std::uint32_t place = 0; place < effect_.passes.size(); ++place) {
        const EffectPass& pass = effect_.passes[place];
        bool reads = false;
        for (const Texture& texture : pass.textures) {
            if (texture.source == Texture::Source::target && texture.index == index) {
                reads = true;
                canvas.spec.mips |= wants_mips(pass, texture);
            }
        }
        const bool draws = (pass.hardened.draws || !pass.fragment.empty()) && pass.target.value_or(picture()) == index;
        canvas.spec.target |= draws && !pass.hardened.draws;
        // A compute pass works on in the image that an earlier one has written, unless it also samples that.
        const bool stores = std::ranges::contains(pass.images, index, &Written::index);
        if ((draws && pass.face == 0) || (stores && (reads || canvas.versions.empty()))) {
            canvas.versions.push_back(place);
        }
    }
}

void Canvases::begin(const Job& job, Size size, double scale) {
    const auto side = [&](const std::optional<Formula>& formula, std::uint32_t own, double factor, std::size_t index) {
        // A quotient that should be whole may fall just short.
        const double wanted = std::floor(((formula ? formula->evaluate(effect_, job, size) * factor : own)) + 1e-6);
        if (options_.miniature && wanted > own) {
            return own;
        }
        if (wanted > limits::image_side) {
            fail(R"(the buffer "{}" would be {:g} pixels a side, and the limit is {})", effect_.targets[index].name,
                 wanted, limits::image_side);
        }
        return wanted >= 1 ? static_cast<std::uint32_t>(wanted) : 1U;
    };
    for (std::size_t index = 0; index < canvases_.size(); ++index) {
        Canvas& canvas = canvases_[index];
        // A cube is read by direction, so it can soften although its size is fixed.
        const std::uint32_t width = side(canvas.width, size.width, canvas.spec.cube ? scale : 1, index);
        canvas.spec.size = {width, canvas.spec.cube ? width : side(canvas.height, size.height, 1, index)};
        canvas.latest = canvas.next = {};
        canvas.mipped = false;
    }
}

gpu::Image Canvases::read(std::uint32_t index, bool mips) {
    Canvas& canvas = canvases_[index];
    if (!canvas.latest && canvas.persistent) {
        canvas.latest = state_.start(index, canvas.spec);
    } else if (!canvas.latest) {
        canvas.latest = gpu_.transient_image(canvas.spec);
        gpu_.clear(options_.label, canvas.latest);
    }
    if (mips && !std::exchange(canvas.mipped, true)) {
        gpu_.make_mips(options_.label, canvas.latest);
    }
    return canvas.latest;
}

gpu::Image Canvases::write(std::uint32_t index, std::uint32_t pass, bool keep) {
    Canvas& canvas = canvases_[index];
    if (canvas.next && !(std::ranges::contains(canvas.versions, pass) && canvas.next == canvas.latest)) {
        return canvas.next;
    }
    const bool last = canvas.persistent && !canvas.versions.empty() && pass == canvas.versions.back();
    canvas.next = last ? state_.result(index, canvas.spec) : gpu_.transient_image(canvas.spec);
    if (keep && (canvas.latest || canvas.persistent)) {
        gpu_.copy(options_.label, read(index, false), canvas.next);
    } else if (keep) {
        gpu_.clear(options_.label, canvas.next);
    }
    return canvas.next;
}

void Canvases::commit(std::uint32_t index) {
    Canvas& canvas = canvases_[index];
    canvas.latest = canvas.next;
    canvas.mipped = false;
}

} // namespace ghost::shader
