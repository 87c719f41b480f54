#include "shader/run/programs.hpp"

#include "gpu/pipeline_spec.hpp"
#include "shader/spirv/frame.h"

#include <algorithm>

namespace ghost::shader {
namespace {

using gpu::Descriptor;

gpu::PipelineSpec spec_of(const Effect& effect, const EffectPass& pass) {
    gpu::PipelineSpec spec{pass.compute, pass.vertex, pass.fragment};
    if (!pass.fragment.empty()) {
        spec.format = pass.target ? effect.targets[*pass.target].format : picture_format;
    }
    const auto add = [&](const auto& all, Descriptor kind) {
        for (const auto& each : all) {
            spec.descriptors.emplace_back(each.binding, kind);
        }
    };
    add(pass.blocks, Descriptor::uniforms);
    for (const Texture& texture : pass.textures) {
        spec.descriptors.emplace_back(texture.binding,
                                      texture.combined ? Descriptor::sampled_image : Descriptor::image);
    }
    add(pass.samplers, Descriptor::sampler);
    add(pass.images, Descriptor::storage_image);
    add(pass.buffers, Descriptor::buffer);
    if (pass.hardened.guarded) {
        spec.descriptors.emplace_back(pass.bindings + verdict_binding, Descriptor::buffer);
        spec.descriptors.emplace_back(pass.bindings + ledger_binding, Descriptor::buffer);
    }
    if (pass.hardened.draws) {
        spec.descriptors.emplace_back(pass.bindings + drawn_binding, Descriptor::storage_image);
    }
    if (pass.hardened.draws && !pass.target) {
        spec.descriptors.emplace_back(pass.bindings + direct_binding, Descriptor::storage_image);
    }
    return spec;
}

bool same(const gpu::PipelineSpec& a, const gpu::PipelineSpec& b) {
    return a.compute == b.compute && a.vertex == b.vertex && a.fragment == b.fragment && a.format == b.format &&
           std::ranges::equal(a.descriptors, b.descriptors, [](auto one, auto other) {
               return one.binding == other.binding && one.kind == other.kind;
           });
}

} // namespace

Programs::Programs(gpu::Gpu& gpu, const Effect& effect) : gpu_(gpu) {
    std::vector<gpu::PipelineSpec> specs;
    for (const EffectPass& pass : effect.passes) {
        gpu::PipelineSpec spec = spec_of(effect, pass);
        const std::size_t place =
            std::ranges::find_if(specs, [&](auto& each) { return same(each, spec); }) - specs.begin();
        if (place == specs.size()) {
            pipelines_.emplace_back(gpu, gpu.create_pipeline(pass.name, spec));
            specs.push_back(std::move(spec));
        }
        by_pass_.push_back(*pipelines_[place]);
    }
}

bool Programs::ready() const {
    return std::ranges::all_of(pipelines_, [&](const auto& pipeline) { return gpu_.ready(*pipeline); });
}

} // namespace ghost::shader
