#pragma once

#include "gpu/gpu.hpp"
#include "gpu/schedule.hpp"
#include "gpu/vulkan/memory.hpp"

#include <array>
#include <variant>

namespace ghost::gpu {

class Swapchain;

/// What a pass does. The resources that it names are its uses: first the one it reads, then the one it writes.
namespace work {

struct Dispatch {
    VkPipeline pipeline;
    Groups groups;
    std::uint32_t constant_bytes;
    std::array<std::byte, Pass::most_constant_bytes> constants;
};
struct ClearImage {};
struct CopyImage {};
struct PackImage {};
struct MakeMips {};
struct FillBuffer {
    std::uint32_t word;
};
struct CopyBuffer {
    std::uint64_t bytes;
};
struct UploadRows {
    VkBuffer from;
    std::uint64_t offset;
    VkOffset3D start;
    VkExtent3D extent;
};
struct UploadBytes {
    VkBuffer from;
    VkBufferCopy range;
};
struct Download {
    ReadbackBlock* to;
    std::uint64_t offset; ///< In a buffer.
};
struct Present {
    Swapchain* to;
};

} // namespace work

using Work =
    std::variant<work::Dispatch, work::ClearImage, work::CopyImage, work::PackImage, work::MakeMips, work::FillBuffer,
                 work::CopyBuffer, work::UploadRows, work::UploadBytes, work::Download, work::Present>;

/// The passes of the frame that has not been sent yet.
struct Recording {
    using Use = Accesses::Use;

    struct Command {
        Label label;
        std::uint32_t owner;
        Work work;
        bool left_out = false;
    };
    struct Resource {
        Texture* texture = nullptr; ///< For a transient image, null until it has been given memory.
        Block* block = nullptr;
        bool written = false;       ///< By a pass of this frame.
        std::uint32_t last_use = 0; ///< Where in `accesses.uses`, plus 1.
    };

    /// Each gives the resource's number in this frame.
    std::uint32_t resource(Texture& texture) { return number(texture, {.texture = &texture}); }
    std::uint32_t resource(Block& block) { return number(block, {.block = &block}); }
    std::uint32_t add_resource(std::uint32_t kind, Resource resource);

    /// A resource named twice counts once, as written if either says so.
    void add(Label label, const Work& work, std::span<const Use> uses);
    void add(Label label, const Work& work, std::initializer_list<Use> uses) { add(label, work, std::span(uses)); }
    /// Starts the next turn.
    void clear();

    std::uint64_t turn = 1;         ///< Counts calls of Gpu::submit, with or without passes.
    std::uint32_t owner = no_owner; ///< Of the passes to come.
    std::vector<Command> commands;
    std::vector<Resource> resources;
    Accesses accesses;

private:
    std::uint32_t number(Allocation& allocation, Resource resource);
};

/// Memory that has not been used for this many turns is released.
constexpr std::uint64_t idle_turns = 120;

} // namespace ghost::gpu
