#include "gpu/accelerator.hpp"

#include "gpu/vulkan/core.hpp"

#include <ranges>

/// The loader exports only the functions of the core and of windows.
#define EXTENSION(device, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace ghost::gpu {
namespace {

constexpr Scope build_scope{VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,
                            VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR |
                                VK_ACCESS_2_ACCELERATION_STRUCTURE_WRITE_BIT_KHR | VK_ACCESS_2_SHADER_READ_BIT};

VkAccelerationStructureTypeKHR type_of(const Accelerator::Shape& shape) {
    return shape.vertex_count == 0 ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                   : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
}

work::Tree describe(const Accelerator::Shape& shape, Address items, Address vertices) {
    work::Tree tree{.geometry = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                 .flags = VK_GEOMETRY_OPAQUE_BIT_KHR},
                    .info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
                             .type = type_of(shape),
                             .geometryCount = 1},
                    .range = {.primitiveCount = shape.count}};
    tree.info.flags = shape.lasting ? VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR
                                    : VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR;
    if (shape.vertex_count == 0) {
        tree.geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
        tree.geometry.geometry.instances = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = {items}};
    } else {
        tree.geometry.geometry.triangles = {.sType =
                                                VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                                            .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                            .vertexData = {vertices},
                                            .vertexStride = 16,
                                            .maxVertex = shape.vertex_count - 1,
                                            .indexType = VK_INDEX_TYPE_UINT32,
                                            .indexData = {items}};
    }
    return tree;
}

} // namespace

struct Accelerator::Object {
    explicit Object(SharedDevice owner) : device(std::move(owner)) {}
    ~Object() { EXTENSION(device->handle, vkDestroyAccelerationStructureKHR)(device->handle, handle, nullptr); }
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;

    SharedDevice device;
    VkAccelerationStructureKHR handle = nullptr;
};

Accelerator::Sizes Accelerator::sizes(Gpu& gpu, const Shape& shape) {
    VkDevice device = gpu.core_->frames().device->handle;
    work::Tree tree = describe(shape, 0, 0);
    tree.info.pGeometries = &tree.geometry;
    VkAccelerationStructureBuildSizesInfoKHR sizes{.sType =
                                                       VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    EXTENSION(device, vkGetAccelerationStructureBuildSizesKHR)
    (device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &tree.info, &shape.count, &sizes);
    const auto aligned = [](std::uint64_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
    return {aligned(sizes.accelerationStructureSize), aligned(sizes.buildScratchSize)};
}

Accelerator::Accelerator(Gpu& gpu, const Shape& shape, Buffer buffer, std::uint64_t offset)
    : gpu_(gpu), shape_(shape), object_(std::make_shared<Object>(gpu.core_->frames().device)) {
    const Device& device = *object_->device;
    const VkAccelerationStructureCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                    .buffer = gpu.core_->store[buffer].memory().buffer,
                                                    .offset = offset,
                                                    .size = sizes(gpu, shape).bytes,
                                                    .type = type_of(shape)};
    device.check(
        EXTENSION(device.handle, vkCreateAccelerationStructureKHR)(device.handle, &info, nullptr, &object_->handle),
        "make a tree for rays");
    const VkAccelerationStructureDeviceAddressInfoKHR which{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = object_->handle};
    address_ = EXTENSION(device.handle, vkGetAccelerationStructureDeviceAddressKHR)(device.handle, &which);
}

Accelerator::~Accelerator() {
    if (Frames* frames = gpu_.core_->live.get(); frames != nullptr && frames->device == object_->device) {
        frames->trash.add(std::move(object_));
    }
}

void Accelerator::build(Pass& pass, std::span<const Build> builds) {
    Core& core = pass.core_;
    Frames& frames = core.frames();
    Recording& recording = frames.recording;
    const work::BuildTrees work{EXTENSION(frames.device->handle, vkCmdBuildAccelerationStructuresKHR),
                                count_of(recording.trees), count_of(builds)};
    for (const Build& build : builds) {
        work::Tree& tree = recording.trees.emplace_back(describe(build.tree->shape_, build.items, build.vertices));
        tree.info.dstAccelerationStructure = build.tree->object_->handle;
        tree.info.scratchData.deviceAddress = build.scratch;
    }
    core.uses = recording.new_constants;
    for (const Core::Declared& each : core.declared) {
        if (each.pass == pass.serial_) {
            core.uses.push_back(each.use);
        }
    }
    recording.add(pass.label_, work, core.uses);
}

void Encoder::run(const work::BuildTrees& build) {
    constexpr std::size_t most = 128;
    barrier(commands_, pass_scope, build_scope);
    for (const auto trees : std::span(recording_->trees).subspan(build.first, build.count) | std::views::chunk(most)) {
        std::array<VkAccelerationStructureBuildGeometryInfoKHR, most> infos{};
        std::array<const VkAccelerationStructureBuildRangeInfoKHR*, most> ranges{};
        for (auto [tree, info, range] : std::views::zip(trees, infos, ranges)) {
            info = tree.info;
            info.pGeometries = &tree.geometry;
            range = &tree.range;
        }
        build.call(commands_, count_of(trees), infos.data(), ranges.data());
    }
    barrier(commands_, build_scope,
            pass_scope | build_scope | Scope{.accesses = VK_ACCESS_2_ACCELERATION_STRUCTURE_READ_BIT_KHR});
    bound_ = {}; // A driver may build with dispatches of its own.
}

} // namespace ghost::gpu
