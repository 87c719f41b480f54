#include "gpu/stand_in/stand_in.hpp"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

namespace ghost::gpu::stand_in {
namespace {

Taker taker = nullptr;
char anything; ///< Every handle but a memory's points here.

template <typename T>
VkResult list(std::span<const T> all, std::uint32_t* count, T* to) {
    if (to != nullptr) {
        std::ranges::copy(all, to);
    }
    *count = static_cast<std::uint32_t>(all.size());
    return VK_SUCCESS;
}

template <typename T>
T* find(void* chain, VkStructureType type) {
    auto* link = static_cast<VkBaseOutStructure*>(chain);
    while (link != nullptr && link->sType != type) {
        link = link->pNext;
    }
    return reinterpret_cast<T*>(link);
}

VkResult succeed() { return VK_SUCCESS; }

VkResult create(void* /*parent*/, const void* /*info*/, const void* /*allocator*/, void** made) {
    *made = &anything;
    return VK_SUCCESS;
}

VkResult create_instance(const void* info, const void* allocator, void** made) {
    return create(nullptr, info, allocator, made);
}

VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo* info, const void* allocator, void** made) {
    if (taker != nullptr) {
        taker(info->pCode, info->codeSize / sizeof(std::uint32_t));
    }
    return create(device, info, allocator, made);
}

VkResult create_pipeline(VkDevice device, VkPipelineCache /*cache*/, std::uint32_t /*one*/, const void* info,
                         const void* allocator, void** made) {
    return create(device, info, allocator, made);
}

VkResult allocate_commands(VkDevice /*device*/, const VkCommandBufferAllocateInfo* info, void** made) {
    std::fill_n(made, info->commandBufferCount, &anything);
    return VK_SUCCESS;
}

void get_queue(VkDevice /*device*/, std::uint32_t /*family*/, std::uint32_t /*index*/, void** queue) {
    *queue = &anything;
}

VkResult get_version(std::uint32_t* version) {
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

VkResult list_layers(std::uint32_t* count, VkLayerProperties* to) { return list<VkLayerProperties>({}, count, to); }

VkResult list_instance_extensions(const char* /*layer*/, std::uint32_t* count, VkExtensionProperties* to) {
    static constexpr std::array all{VkExtensionProperties{VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME, 1}};
    return list<VkExtensionProperties>(all, count, to);
}

VkResult list_devices(VkInstance /*instance*/, std::uint32_t* count, void** to) {
    return list<void*>(std::array<void*, 1>{&anything}, count, to);
}

VkResult list_extensions(void* /*device*/, const char* /*layer*/, std::uint32_t* count, VkExtensionProperties* to) {
    static constexpr std::array all{VkExtensionProperties{VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, 1},
                                    VkExtensionProperties{VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, 1},
                                    VkExtensionProperties{VK_KHR_16BIT_STORAGE_EXTENSION_NAME, 1}};
    return list<VkExtensionProperties>(all, count, to);
}

void list_queues(void* /*device*/, std::uint32_t* count, VkQueueFamilyProperties* to) {
    static constexpr std::array all{VkQueueFamilyProperties{VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, 1}};
    list<VkQueueFamilyProperties>(all, count, to);
}

/// The limits on shaders are those that every desktop card meets.
void get_properties(void* /*device*/, VkPhysicalDeviceProperties* to) {
    constexpr std::uint32_t many = 64;
    constexpr std::uint32_t side = 16384;
    *to = {.apiVersion =
               VK_API_VERSION_1_1, // So SPIR-V 1.3. From 1.5, the layouts that naga gives local types are invalid.
           .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
           .limits = {.maxImageDimension1D = side,
                      .maxImageDimension2D = side,
                      .maxImageDimension3D = side,
                      .maxImageArrayLayers = side,
                      .maxUniformBufferRange = 1U << 16,
                      .maxStorageBufferRange = 1U << 30,
                      .maxMemoryAllocationCount = 4096,
                      .maxSamplerAllocationCount = 4000,
                      .maxBoundDescriptorSets = 8,
                      .maxPerStageDescriptorSamplers = many,
                      .maxPerStageDescriptorUniformBuffers = many,
                      .maxPerStageDescriptorStorageBuffers = many,
                      .maxPerStageDescriptorSampledImages = many,
                      .maxPerStageDescriptorStorageImages = many,
                      .maxVertexOutputComponents = many,
                      .maxFragmentInputComponents = many,
                      .maxComputeSharedMemorySize = 32768,
                      .maxComputeWorkGroupCount = {65535, 65535, 65535},
                      .maxComputeWorkGroupInvocations = 1024,
                      .maxComputeWorkGroupSize = {1024, 1024, 64},
                      .minUniformBufferOffsetAlignment = 256,
                      .minStorageBufferOffsetAlignment = 256,
                      .maxColorAttachments = 8,
                      .optimalBufferCopyOffsetAlignment = 1,
                      .optimalBufferCopyRowPitchAlignment = 1,
                      .nonCoherentAtomSize = 1}};
}

void get_more_properties(void* device, VkPhysicalDeviceProperties2* to) {
    get_properties(device, &to->properties);
    if (auto* sizes = find<VkPhysicalDeviceMaintenance3Properties>(
            to, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES)) {
        sizes->maxMemoryAllocationSize = VkDeviceSize{1} << 31;
    }
    if (auto* steps = find<VkPhysicalDeviceRobustness2PropertiesEXT>(
            to, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_PROPERTIES_EXT)) {
        steps->robustUniformBufferAccessSizeAlignment = 1;
    }
}

/// With robust access, naga adds no bounds checks of its own to buffers and images.
void get_features(void* /*device*/, VkPhysicalDeviceFeatures2* to) {
    std::fill_n(reinterpret_cast<VkBool32*>(&to->features), sizeof to->features / sizeof(VkBool32), VK_TRUE);
    if (auto* robust = find<VkPhysicalDeviceRobustness2FeaturesEXT>(
            to, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT)) {
        robust->robustBufferAccess2 = robust->robustImageAccess2 = VK_TRUE;
    }
    if (auto* small = find<VkPhysicalDeviceShaderFloat16Int8Features>(
            to, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES)) {
        small->shaderFloat16 = VK_TRUE;
    }
    // Not for a stage's inputs and outputs, which naga then widens.
    if (auto* halves =
            find<VkPhysicalDevice16BitStorageFeatures>(to, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES)) {
        halves->storageBuffer16BitAccess = halves->uniformAndStorageBuffer16BitAccess = VK_TRUE;
    }
}

void get_format(void* /*device*/, VkFormat /*format*/, VkFormatProperties* to) { *to = {~0U, ~0U, ~0U}; }

void get_memory(void* /*device*/, VkPhysicalDeviceMemoryProperties* to) {
    *to = {.memoryTypeCount = 2,
           .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
                           {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT}},
           .memoryHeapCount = 1,
           .memoryHeaps = {{VkDeviceSize{64} << 20}}}; // Small, so that it is taken in small pieces.
}

void get_needs(VkDevice /*device*/, VkBuffer /*buffer*/, VkMemoryRequirements* to) { *to = {4096, 1, 3}; }

/// wgpu fills one small buffer as it opens its device, which it never closes.
VkResult allocate(VkDevice /*device*/, const VkMemoryAllocateInfo* info, const void* /*allocator*/, void** made) {
    *made = std::calloc(info->allocationSize, 1);
    return *made != nullptr ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult map(VkDevice /*device*/, char* memory, VkDeviceSize offset, VkDeviceSize /*size*/, VkMemoryMapFlags /*flags*/,
             void** to) {
    *to = memory + offset;
    return VK_SUCCESS;
}

PFN_vkVoidFunction look_up(void* /*owner*/, const char* text) {
    const auto any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    const auto known = std::to_array<std::pair<std::string_view, PFN_vkVoidFunction>>({
        {"vkAllocateCommandBuffers", any(allocate_commands)},
        {"vkAllocateMemory", any(allocate)},
        {"vkCreateComputePipelines", any(create_pipeline)},
        {"vkCreateGraphicsPipelines", any(create_pipeline)},
        {"vkCreateInstance", any(create_instance)},
        {"vkCreateShaderModule", any(create_shader)},
        {"vkEnumerateDeviceExtensionProperties", any(list_extensions)},
        {"vkEnumerateInstanceExtensionProperties", any(list_instance_extensions)},
        {"vkEnumerateInstanceLayerProperties", any(list_layers)},
        {"vkEnumerateInstanceVersion", any(get_version)},
        {"vkEnumeratePhysicalDevices", any(list_devices)},
        {"vkGetBufferMemoryRequirements", any(get_needs)},
        {"vkGetDeviceProcAddr", any(look_up)},
        {"vkGetDeviceQueue", any(get_queue)},
        {"vkGetPhysicalDeviceFeatures2KHR", any(get_features)},
        {"vkGetPhysicalDeviceFormatProperties", any(get_format)},
        {"vkGetPhysicalDeviceMemoryProperties", any(get_memory)},
        {"vkGetPhysicalDeviceProperties", any(get_properties)},
        {"vkGetPhysicalDeviceProperties2KHR", any(get_more_properties)},
        {"vkGetPhysicalDeviceQueueFamilyProperties", any(list_queues)},
        {"vkMapMemory", any(map)},
    });
    const std::string_view name = text;
    if (const auto* found = std::ranges::find(known, name, [](auto& each) { return each.first; });
        found != known.end()) {
        return found->second;
    }
    return name.starts_with("vkCreate") ? any(create) : any(succeed); // The caller clears up the arguments.
}

} // namespace
} // namespace ghost::gpu::stand_in

void ghostlight_take_shaders(ghost::gpu::stand_in::Taker taker) { ghost::gpu::stand_in::taker = taker; }

// NOLINTNEXTLINE(readability-identifier-naming): Vulkan's name
extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                                   const char* name) {
    return ghost::gpu::stand_in::look_up(instance, name);
}
