#pragma once

#include "gpu/resources.hpp"

namespace ghost::gpu {

/// What a shader declares at a binding of its own.
enum class Descriptor : std::uint8_t {
    uniforms,      ///< A uniform block.
    buffer,        ///< A storage buffer.
    image,         ///< Read without a sampler of its own. Flat, cube or volume, as the shader declares it.
    sampler,       ///< For those.
    sampled_image, ///< The two in one.
    storage_image, ///< Level 0. That of a cube is an array of six layers.
};

struct Sampling {
    enum class Filter : std::uint8_t { nearest, linear, mipmap }; ///< The first two read level 0 only.
    enum class Wrap : std::uint8_t { clamp, repeat, mirror };

    Filter filter = Filter::linear;
    Wrap wrap = Wrap::clamp;
};

/// What a pass puts at one descriptor. A shader cannot reach outside it, whatever it indexes.
struct Binding {
    /// Pass::bind copies the bytes, and counts them as an upload of "uniforms".
    static Binding uniforms(std::span<const std::byte> bytes) { return {.kind = Descriptor::uniforms, .bytes = bytes}; }
    static Binding read(Buffer buffer) { return {.kind = Descriptor::buffer, .buffer = buffer}; }
    /// The shader may also read it.
    static Binding write(Buffer buffer) { return {.kind = Descriptor::buffer, .writes = true, .buffer = buffer}; }
    static Binding read(Image image) { return {.kind = Descriptor::image, .image = image}; }
    static Binding sampler(Sampling how) { return {.kind = Descriptor::sampler, .sampling = how}; }
    static Binding sample(Image image, Sampling how) {
        return {.kind = Descriptor::sampled_image, .sampling = how, .image = image};
    }
    /// As a storage image, which the shader may also read.
    static Binding write(Image image) { return {.kind = Descriptor::storage_image, .writes = true, .image = image}; }

    Descriptor kind = Descriptor::uniforms;
    bool writes = false;
    Sampling sampling;
    Image image;
    Buffer buffer;
    std::span<const std::byte> bytes;
};

} // namespace ghost::gpu
