#include "shader/glsl/compute.hpp"

#include "base/limits.hpp"
#include "shader/glsl/notes.hpp"
#include "shader/wgsl/threads.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::shader::glsl {
namespace {

using Counts = std::array<std::uint32_t, 3>;

/// Targets are numbered as their images are declared.
void link_reads(const Module& module, Meanings& meanings) {
    std::map<std::string, std::uint32_t> colours;
    for (std::uint32_t index = 0; const Reflection::Resource& resource : module.reflection.resources) {
        if (resource.kind == Reflection::Resource::Kind::storage_image && resource.format < gpu::Format::r32ui) {
            colours[resource.name] = index;
        }
        index += resource.kind == Reflection::Resource::Kind::storage_image;
    }
    for (const Declared& declared : module.declared) {
        if (const auto read = colours.find(wgsl::reads_note(commented(declared))); read != colours.end()) {
            meanings.textures[declared.name] = {.source = Texture::Source::target, .index = read->second};
        }
    }
}

} // namespace

void add_compute_pass(Assembly& assembly, const Module& module, Meanings meanings) {
    link_reads(module, meanings);
    assembly.add_pass({.name = "main"}, module, meanings);
    Effect& effect = assembly.effect;
    if (!effect.shown || effect.targets[*effect.shown].format >= gpu::Format::r32ui) {
        assembly.sources.refuse({1}, "the compute shader has no image2D to write its picture into");
    }
    const auto counts = [&](const std::string& name, std::string_view keyword, Counts most) {
        const Declared declared = module.find(name);
        const Counts found = wgsl::counts_note(commented(declared), keyword).value_or(Counts{});
        if (found != Counts{} &&
            (std::ranges::min(found) == 0 || !std::ranges::equal(found, most, std::less_equal{}))) {
            assembly.sources.refuse(
                declared.place, fmt::format("the {} must be from 1 to {}x{}x{}", keyword, most[0], most[1], most[2]));
        }
        return found;
    };
    Counts covered{0, 0, 1};
    bool all_sized = true;
    for (Target& target : effect.targets) {
        const Counts size = counts(target.name, "size", {ghost::limits::image_side, ghost::limits::image_side, 1});
        all_sized &= size[0] > 0;
        if (size[0] > 0) {
            target.width = std::to_string(size[0]);
            target.height = std::to_string(size[1]);
            covered = {std::max(covered[0], size[0]), std::max(covered[1], size[1]), 1};
        }
    }
    for (Storage& storage : effect.storages) {
        storage.length = storage.stride == 0 ? 0 : counts(storage.name, "length", {1U << 28, 1, 1})[0];
    }
    EffectPass& pass = effect.passes[0];
    const auto [x, y, z] = pass.workgroup;
    pass.threads = counts("in", "threads", {x * 65535, y * 65535, z * 65535});
    if (pass.threads[0] == 0) {
        wgsl::guess_threads(pass, effect);
    }
    if (pass.covers_picture && all_sized) {
        pass.threads = covered;
    }
}

} // namespace ghost::shader::glsl
