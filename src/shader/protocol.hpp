#pragma once

#include "base/archive.hpp"
#include "shader/compiler.hpp"
#include "shader/files.hpp"

namespace ghost::shader {

GHOST_MEMBERS(Source, text, name)
GHOST_MEMBERS(Device, features, trial, gpu, driver, deadlines)
GHOST_MEMBERS(File, name, path, text)
GHOST_MEMBERS(SurfaceCode, id, words)
GHOST_MEMBERS(Linking, kernel, surfaces, device)
GHOST_MEMBERS(Input, name, label, kind, one, values, count, low, high, choices, choice_values)
GHOST_MEMBERS(UniformBlock, binding, bytes, uniforms)
GHOST_MEMBERS(Target, name, format, persistent, cube, width, height)
GHOST_MEMBERS(Storage, name, fixed_bytes, stride, length)
GHOST_MEMBERS(EffectPass, name, vertex, fragment, compute, workgroup, threads, covers_picture, blocks, textures,
              samplers, images, buffers, bindings, target, face, hardened)
GHOST_MEMBERS(Effect, inputs, targets, storages, passes, shown, pictures, sources, absent, compute, surface, bottom_up,
              opaque)

/// What the compiler and its sandbox say to each other over a Channel.
namespace protocol {

/// A message's first byte.
enum class Kind : std::uint8_t {
    compile, ///< A Source, for its Spirv.
    load,    ///< A Load, for its Effect.
    link,    ///< A Linking, for its Spirv.
    stay,    ///< A Device to get ready for. The sandbox does not reply, and no longer ends when idle.
    look,    ///< A Look, from the sandbox during a load.
    found,   ///< The Found that answers it.
    done,
    refused, ///< With the message for the user.
};

/// The sandbox's exit code when it reaches its memory limit.
constexpr int out_of_memory = 3;

struct Load {
    File file;
    Device device;
};
GHOST_MEMBERS(Load, file, device)

struct Look {
    std::string path;
    bool contents = true; ///< Or only whether it is there.
};
GHOST_MEMBERS(Look, path, contents)

struct Found {
    bool exists = false;
    std::string text;
    std::string trouble; ///< Why it cannot be read.
};
GHOST_MEMBERS(Found, exists, text, trouble)

struct Reading {
    Look look;
    std::optional<std::uint64_t> hash; ///< Nothing if the file is not there.
};
GHOST_MEMBERS(Reading, look, hash)

/// What the disk cache holds for a Load.
struct Entry {
    std::vector<Reading> readings;
    std::string reply;
};
GHOST_MEMBERS(Entry, readings, reply)

template <typename Body>
std::string encode(Kind kind, const Body& body) {
    std::string message(1, static_cast<char>(kind));
    append(message, body);
    return message;
}

inline Kind kind(std::string_view message) { return static_cast<Kind>(message.at(0)); }

template <typename Body>
Body decode(std::string_view message) {
    Body body;
    message.remove_prefix(1);
    take(message, body);
    return body;
}

} // namespace protocol
} // namespace ghost::shader
