#include "gpu/vulkan/recipe.hpp"

#include "base/hash.hpp"
#include "shaders/cover_image.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

/// Drivers keep an array as long as the highest.
constexpr std::uint32_t highest_binding = 65535;

bool is_spirv(std::span<const std::uint32_t> words) {
    constexpr std::size_t header_words = 5;
    constexpr std::uint32_t magic = 0x07230203;
    return words.size() > header_words && words[0] == magic;
}

void check_places(std::string_view name, std::span<const PipelineSpec::Place> places) {
    if (places.size() > Recipe::most_descriptors) {
        fail("shader \"{}\" has {} bindings, and the limit is {}", name, places.size(), Recipe::most_descriptors);
    }
    for (const PipelineSpec::Place& place : places) {
        if (place.binding > highest_binding) {
            fail("shader \"{}\" has the binding {}, and the limit is {}", name, place.binding, highest_binding);
        }
        if (std::ranges::count(places, place.binding, &PipelineSpec::Place::binding) > 1) {
            fail("shader \"{}\" has the binding {} twice", name, place.binding);
        }
    }
}

} // namespace

Recipe::Recipe(const Shader& shader) : name(shader.name), compute(shader.words) {}

Recipe::Recipe(const Raster& how) : name(how.vertex->name), raster(how), vertex(how.vertex->words) {
    if (how.fragment != nullptr) {
        name = how.fragment->name;
        fragment = how.fragment->words;
    }
}

Recipe::Recipe(std::string_view called, PipelineSpec given, bool own)
    : name(called), own_descriptors(own), spec(std::move(given)),
      raster{.colors = {Raster::Color{spec.format}}, .topology = Raster::Topology::triangle_strip},
      compute(spec.compute), vertex(spec.vertex.empty() ? shaders::cover_image.words : spec.vertex),
      fragment(spec.fragment) {
    if (!(draws() ? is_spirv(vertex) && is_spirv(fragment) : is_spirv(compute))) {
        fail("shader \"{}\" is not SPIR-V", name);
    }
    check_places(name, spec.descriptors);
}

std::uint64_t Recipe::hash() const {
    std::vector<std::uint32_t> rest{std::to_underlying(spec.format)};
    for (const PipelineSpec::Place& place : spec.descriptors) {
        rest.insert(rest.end(), {place.binding, std::to_underlying(place.kind)});
    }
    std::uint64_t sum = 0;
    for (const auto words : {compute, vertex, fragment, std::span<const std::uint32_t>(rest)}) {
        sum = ghost::hash(std::as_bytes(words), sum);
    }
    return sum;
}

} // namespace ghost::gpu
