#include "gpu/inlet.hpp"

#include "gpu/vulkan/core.hpp"

#include <cstring>

namespace ghost::gpu {
namespace {

constexpr auto host_pointer = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
constexpr const char* import_action = "share memory with the GPU";

const Label video_label("video");

std::uint32_t coherent_type(const Device& device, std::uint32_t allowed) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(device.adapter.handle, &memory);
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((allowed >> type & 1) != 0 &&
            (memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) {
            return type;
        }
    }
    fail("cannot {}: no kind of memory fits", import_action);
}

} // namespace

struct Inlet::State {
    void import();

    SharedDevice device;
    std::span<std::byte> memory;
    Owned<VkDeviceMemory, vkFreeMemory> imported;
    Owned<VkBuffer, vkDestroyBuffer> buffer;
    std::unique_ptr<Block> copy; ///< In place of those two.
};

void Inlet::State::import() {
    const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    .handleTypes = host_pointer};
    buffer = {device, vkCreateBuffer,
              VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                 .pNext = &external,
                                 .size = memory.size(),
                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT},
              import_action};
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device->handle, buffer.get(), &needs);
    VkMemoryHostPointerPropertiesEXT offers{.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    const auto ask = reinterpret_cast<PFN_vkGetMemoryHostPointerPropertiesEXT>(
        vkGetDeviceProcAddr(device->handle, "vkGetMemoryHostPointerPropertiesEXT"));
    device->check(ask(device->handle, host_pointer, memory.data(), &offers), import_action);
    const VkImportMemoryHostPointerInfoEXT pointer{.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                                   .handleType = host_pointer,
                                                   .pHostPointer = memory.data()};
    const std::uint32_t type = coherent_type(*device, needs.memoryTypeBits & offers.memoryTypeBits);
    imported = {device, vkAllocateMemory,
                VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .pNext = &pointer,
                                     .allocationSize = memory.size(),
                                     .memoryTypeIndex = type},
                import_action};
    device->check(vkBindBufferMemory(device->handle, buffer.get(), imported.get(), 0), import_action);
}

const SharedDevice& Inlet::device_of(Gpu& gpu) { return gpu.core_->frames().device; }

Inlet::Inlet(SharedDevice device, std::span<std::byte> memory)
    : state_(std::make_unique<State>(std::move(device), memory)) {
    try {
        if (state_->device->settings.host_import) {
            state_->import();
            return;
        }
    } catch (const Error&) { // Some drivers take only memory that no other process shares.
        state_->buffer = {};
        state_->imported = {};
    }
    state_->copy = std::make_unique<Block>(state_->device, memory.size(), Place::upload);
}

Inlet::~Inlet() = default;

const Device* Inlet::device() const { return state_->device.get(); }

void Inlet::filled() {
    if (state_->copy) {
        std::memcpy(state_->copy->mapped, state_->memory.data(), state_->memory.size());
    }
}

void Inlet::send(Gpu& gpu, Rows rows, Image image, std::shared_ptr<void> keep) const {
    Core& core = *gpu.core_;
    Frames& frames = core.frames();
    Store::ImageEntry& entry = core.store[image];
    entry.filled = entry.spec.bytes(); // Or it would first be cleared.
    const work::UploadRows upload{.from = state_->copy ? state_->copy->buffer : state_->buffer.get(),
                                  .offset = rows.offset,
                                  .extent = {entry.spec.size.width, entry.spec.size.height, 1},
                                  .row_length = rows.length};
    frames.recording.add(video_label, upload, {core.store.use(frames, image, true)});
    frames.trash.add(std::move(keep));
    core.meter.add_upload(video_label, entry.filled);
}

} // namespace ghost::gpu
