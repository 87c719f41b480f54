// A Vulkan layer that makes chosen calls fail. It only pretends: the driver below it sees nothing wrong.
#include "rules.hpp"

#include <vulkan/vk_layer.h>

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <utility>

namespace ghost::test {
namespace {

using Code = std::shared_ptr<const std::string>;

struct Device {
    VkDevice handle = nullptr;
    PFN_vkGetDeviceProcAddr find = nullptr;
    bool lost = false;
    std::map<const void*, Code> code; ///< Of modules and pipelines.
    std::map<VkCommandBuffer, std::set<Code>> bound;
};

struct State {
    std::mutex mutex;
    Rules rules;
    PFN_vkGetInstanceProcAddr find = nullptr;
    std::map<const void*, VkInstance> instances;
    std::map<const void*, Device> devices;
};

/// Never destroyed, since threads may call Vulkan while the process ends.
State& state() {
    static auto* const made = new State;
    return *made;
}

/// An object that can be dispatched on starts with a pointer that it shares with its device or instance.
const void* key(const void* object) { return *static_cast<const void* const*>(object); }

auto with_device(const void* object, auto use) {
    const std::scoped_lock lock(state().mutex);
    return use(state().devices[key(object)]);
}

PFN_vkVoidFunction find_next(const void* object, const char* name) {
    const auto [find, handle] =
        with_device(object, [](Device& device) { return std::pair(device.find, device.handle); });
    return find(handle, name);
}

#define NEXT(name, object) reinterpret_cast<PFN_##name>(find_next(object, #name))

VkResult fault(const void* object, std::string_view call, std::uint32_t width = 0) {
    return with_device(object, [&](Device& device) {
        const Fault found = device.lost ? Fault{VK_ERROR_DEVICE_LOST} : state().rules.on_call(call, width);
        device.lost |= found.sticky;
        return found.result;
    });
}

VkResult first_failure(VkResult first, VkResult second) { return first != VK_SUCCESS ? first : second; }

/// A call that does not reach the driver if it is to fail.
#define UNLESS(call, name)                                                                                             \
    static_cast<PFN_##name>([](auto object, auto... rest) {                                                            \
        const VkResult failure = fault(object, call);                                                                  \
        return failure != VK_SUCCESS ? failure : NEXT(name, object)(object, rest...);                                  \
    })

/// A call that does, since the work that was sent must end before its resources are destroyed.
#define AFTER(call, name)                                                                                              \
    static_cast<PFN_##name>([](auto object, auto... rest) {                                                            \
        const VkResult result = NEXT(name, object)(object, rest...);                                                   \
        return first_failure(fault(object, call), result);                                                             \
    })

VkResult create_image(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks* memory,
                      VkImage* image) {
    const VkResult result = fault(device, "image", info->extent.width);
    return result != VK_SUCCESS ? result : NEXT(vkCreateImage, device)(device, info, memory, image);
}

VkResult create_module(VkDevice handle, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* memory,
                       VkShaderModule* shader) {
    const VkResult result = NEXT(vkCreateShaderModule, handle)(handle, info, memory, shader);
    const auto code = std::make_shared<std::string>(reinterpret_cast<const char*>(info->pCode), info->codeSize);
    with_device(handle, [&](Device& device) { device.code[*shader] = code; });
    return result;
}

std::span<const VkPipelineShaderStageCreateInfo> stages_of(const VkComputePipelineCreateInfo& info) {
    return {&info.stage, 1};
}

std::span<const VkPipelineShaderStageCreateInfo> stages_of(const VkGraphicsPipelineCreateInfo& info) {
    return {info.pStages, info.stageCount};
}

template <typename Info>
VkResult create_pipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count, const Info* infos,
                          const VkAllocationCallbacks* memory, VkPipeline* pipelines) {
    const auto create =
        std::tuple(UNLESS("pipeline", vkCreateComputePipelines), UNLESS("pipeline", vkCreateGraphicsPipelines));
    const VkResult result =
        std::get<decltype(&create_pipelines<Info>)>(create)(handle, cache, count, infos, memory, pipelines);
    for (std::uint32_t index = 0; result == VK_SUCCESS && index < count; ++index) {
        with_device(handle, [&](Device& device) {
            std::string code;
            for (const VkPipelineShaderStageCreateInfo& stage : stages_of(infos[index])) {
                code += *device.code[stage.module];
            }
            device.code[pipelines[index]] = std::make_shared<std::string>(std::move(code));
        });
    }
    return result;
}

VkResult begin_commands(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
    with_device(commands, [&](Device& device) { device.bound.erase(commands); });
    return UNLESS("record", vkBeginCommandBuffer)(commands, info);
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    with_device(commands, [&](Device& device) { device.bound[commands].insert(device.code[pipeline]); });
    NEXT(vkCmdBindPipeline, commands)(commands, point, pipeline);
}

/// A shader that is to lose the device is submitted with success, as on a real GPU, and every later call fails.
VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* submits, VkFence fence) {
    const VkResult result = UNLESS("submit", vkQueueSubmit2)(queue, count, submits, fence);
    with_device(queue, [&](Device& device) {
        for (const VkSubmitInfo2& each : std::span(submits, result == VK_SUCCESS ? count : 0)) {
            for (const auto& commands : std::span(each.pCommandBufferInfos, each.commandBufferInfoCount)) {
                for (const Code& code : device.bound[commands.commandBuffer]) {
                    device.lost |= state().rules.on_shader(*code).result != VK_SUCCESS;
                }
                // Only a frame's last submit signals anything.
                if (each.signalSemaphoreInfoCount > 0) {
                    state().rules.log("frame");
                }
            }
        }
    });
    return result;
}

void destroy_device(VkDevice device, const VkAllocationCallbacks* memory) {
    const auto destroy = NEXT(vkDestroyDevice, device);
    with_device(device, [&](Device& /*entry*/) { state().devices.erase(key(device)); });
    destroy(device, memory);
}

PFN_vkVoidFunction find_in_device(VkDevice device, const char* name) {
    const auto any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    static const auto* const ours = new std::map<std::string_view, PFN_vkVoidFunction>{
        {"vkGetDeviceProcAddr", any(find_in_device)},
        {"vkDestroyDevice", any(destroy_device)},
        {"vkQueueSubmit2", any(submit)},
        {"vkWaitSemaphores", any(AFTER("wait", vkWaitSemaphores))},
        {"vkQueueWaitIdle", any(AFTER("wait", vkQueueWaitIdle))},
        {"vkDeviceWaitIdle", any(AFTER("wait", vkDeviceWaitIdle))},
        {"vkGetSemaphoreCounterValue", any(AFTER("poll", vkGetSemaphoreCounterValue))},
        {"vkGetQueryPoolResults", any(AFTER("poll", vkGetQueryPoolResults))},
        {"vkQueuePresentKHR", any(UNLESS("present", vkQueuePresentKHR))},
        {"vkAcquireNextImageKHR", any(UNLESS("acquire", vkAcquireNextImageKHR))},
        {"vkCreateSwapchainKHR", any(UNLESS("swapchain", vkCreateSwapchainKHR))},
        {"vkAllocateMemory", any(UNLESS("allocate", vkAllocateMemory))},
        {"vkCreateBuffer", any(UNLESS("buffer", vkCreateBuffer))},
        {"vkCreateImage", any(create_image)},
        {"vkCreateShaderModule", any(create_module)},
        {"vkCreateComputePipelines", any(create_pipelines<VkComputePipelineCreateInfo>)},
        {"vkCreateGraphicsPipelines", any(create_pipelines<VkGraphicsPipelineCreateInfo>)},
        {"vkBeginCommandBuffer", any(begin_commands)},
        {"vkCmdBindPipeline", any(bind_pipeline)}};
    const PFN_vkVoidFunction next = find_next(device, name);
    return next != nullptr && ours->contains(name) ? ours->at(name) : next;
}

/// Takes this layer's link off the chain that the loader has put in a create info.
template <typename Info>
auto* take_link(const void* chain, VkStructureType type) {
    const auto link_at = [](const void* address) { return const_cast<Info*>(static_cast<const Info*>(address)); };
    Info* info = link_at(chain);
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
        info = link_at(info->pNext);
    }
    return std::exchange(info->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* memory, VkInstance* instance) {
    const auto find = take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                          ->pfnNextGetInstanceProcAddr;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(info, memory, instance);
    if (result == VK_SUCCESS) {
        const std::scoped_lock lock(state().mutex);
        state().find = find;
        state().instances[key(*instance)] = *instance;
    }
    return result;
}

VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* memory,
                       VkDevice* handle) {
    const auto* link = take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    std::unique_lock lock(state().mutex);
    VkInstance instance = state().instances[key(adapter)];
    VkResult result = state().rules.on_call("device").result;
    lock.unlock();
    if (result == VK_SUCCESS) {
        const auto create = link->pfnNextGetInstanceProcAddr(instance, "vkCreateDevice");
        result = reinterpret_cast<PFN_vkCreateDevice>(create)(adapter, info, memory, handle);
    }
    if (result == VK_SUCCESS) {
        with_device(*handle, [&](Device& device) { device = {*handle, link->pfnNextGetDeviceProcAddr}; });
    }
    return result;
}

PFN_vkVoidFunction find_in_instance(VkInstance instance, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkCreateInstance") {
        return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
    }
    if (wanted == "vkCreateDevice") {
        return reinterpret_cast<PFN_vkVoidFunction>(create_device);
    }
    if (wanted == "vkGetInstanceProcAddr") {
        return reinterpret_cast<PFN_vkVoidFunction>(find_in_instance);
    }
    return instance != nullptr ? state().find(instance, name) : nullptr;
}

} // namespace
} // namespace ghost::test

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): the loader's name
extern "C" [[gnu::visibility("default")]] VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = ghost::test::find_in_instance;
    pVersionStruct->pfnGetDeviceProcAddr = ghost::test::find_in_device;
    return VK_SUCCESS;
}
