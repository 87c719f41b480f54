#pragma once

#include "gpu/bindings.hpp"
#include "gpu/gpu.hpp"
#include "gpu/schedule.hpp"
#include "gpu/vulkan/memory.hpp"

#include <array>
#include <variant>

namespace ghost::gpu {

class Swapchain;
struct Built;

/// What a pass does. The resources that it names are its uses: first the one it reads, then the one it writes.
namespace work {

/// What is at one of a pipeline's own descriptors.
struct Bound {
    Descriptor kind;
    bool writes;
    Sampling sampling;
    std::optional<std::uint32_t> resource;
    VkDescriptorBufferInfo range;
};
/// An image that is drawn into.
struct Target {
    Accesses::Use use;
    std::uint32_t face;
    std::optional<std::array<float, 4>> clear;
};
/// Where an indirect pass finds its counts.
struct Counts {
    VkBuffer buffer = nullptr;
    std::uint64_t offset = 0;
};
/// What a dispatch and a draw have in common.
struct Call {
    const Built* pipeline = nullptr;
    Counts counts;
    std::uint32_t first_binding = 0; ///< In Recording::bindings.
    std::uint32_t plain_uses = 0;    ///< Its first so many uses are not through the tables or addresses.
    std::uint32_t constant_bytes = 0;
    std::array<std::byte, Pass::most_constant_bytes> constants{};
};

struct Dispatch {
    Call call;
    Groups groups;
};
struct Draw {
    Call call;
    std::uint32_t first_target; ///< In Recording::targets: the colours, and then the depth.
    std::uint32_t targets;
    Size size;
    std::uint32_t vertices;
    std::uint32_t instances;
    std::uint32_t draws;
};
struct ClearImage {};
struct CopyImage {};
struct PackImage {};
struct UnpackImage {};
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
    VkOffset3D start; ///< A cube's faces count as its depth.
    VkExtent3D extent;
    std::uint32_t row_length = 0; ///< In pixels; 0 if the rows are tightly packed.
};
struct UploadBytes {
    VkBuffer from;
    VkBufferCopy range;
};
struct Download {
    ReadbackBlock* to;
    std::uint64_t offset; ///< In a buffer.
};
/// One tree for ray queries. `info` does not point at `geometry` yet.
struct Tree {
    VkAccelerationStructureGeometryKHR geometry;
    VkAccelerationStructureBuildGeometryInfoKHR info;
    VkAccelerationStructureBuildRangeInfoKHR range;
};
struct BuildTrees {
    PFN_vkCmdBuildAccelerationStructuresKHR call;
    std::uint32_t first; ///< In Recording::trees.
    std::uint32_t count;
};
struct Present {
    Swapchain* to;
};

} // namespace work

using Work = std::variant<work::Dispatch, work::Draw, work::ClearImage, work::CopyImage, work::PackImage,
                          work::UnpackImage, work::MakeMips, work::FillBuffer, work::CopyBuffer, work::UploadRows,
                          work::UploadBytes, work::Download, work::BuildTrees, work::Present>;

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
        bool constant = false;      ///< In `new_constants`.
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
    std::vector<work::Bound> bindings;
    std::vector<work::Target> targets;
    std::vector<work::Tree> trees;
    /// Constants that were filled in this very frame. Every later dispatch and draw counts as reading them.
    std::vector<Use> new_constants;

private:
    std::uint32_t number(Allocation& allocation, Resource resource);
};

/// Memory that has not been used for this many turns is released.
constexpr std::uint64_t idle_turns = 120;

} // namespace ghost::gpu
