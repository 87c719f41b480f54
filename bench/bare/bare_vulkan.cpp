// The least that a Vulkan program does, as the baseline for a host's memory: it makes the device of the given name and
// runs one dispatch. It links only the loader. It then prints a line, and waits to be measured until its input closes.
#include <vulkan/vulkan.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr auto spirv = std::to_array<std::uint32_t>({
#include "fill.inc"
});
constexpr std::uint32_t word_count = 64;

void require(bool holds, const char* complaint) {
    if (!holds) {
        std::fputs(complaint, stderr);
        std::_Exit(1);
    }
}

template <typename Info, typename Handle>
Handle make(VkDevice device, VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
            const Info& info) {
    Handle handle{};
    require(create(device, &info, nullptr, &handle) == VK_SUCCESS, "cannot make an object\n");
    return handle;
}

VkPhysicalDevice find_gpu(const char* name) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance = nullptr;
    std::array<VkPhysicalDevice, 64> gpus{};
    std::uint32_t count = gpus.size();
    require(vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS &&
                vkEnumeratePhysicalDevices(instance, &count, gpus.data()) == VK_SUCCESS,
            "cannot start Vulkan\n");
    for (std::uint32_t index = 0; index < count; ++index) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(gpus[index], &properties);
        if (std::strcmp(properties.deviceName, name) == 0) {
            return gpus[index];
        }
    }
    require(false, "cannot find the GPU\n");
    return nullptr;
}

VkDevice make_device(VkPhysicalDevice gpu) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .bufferDeviceAddress = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue};
    VkDevice device = nullptr;
    require(vkCreateDevice(gpu, &info, nullptr, &device) == VK_SUCCESS, "cannot make a device\n");
    return device;
}

/// Gives the buffer memory that the processor can read.
const std::uint32_t* back(VkPhysicalDevice gpu, VkDevice device, VkBuffer buffer) {
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu, &offered);
    std::uint32_t type = 0; // Vulkan promises that there is one.
    while (((needs.memoryTypeBits >> type) & 1) == 0 ||
           (offered.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0) {
        ++type;
    }
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDeviceMemory memory =
        make(device, vkAllocateMemory, {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type});
    void* mapped = nullptr;
    require(vkBindBufferMemory(device, buffer, memory, 0) == VK_SUCCESS &&
                vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped) == VK_SUCCESS,
            "cannot map memory\n");
    return static_cast<const std::uint32_t*>(mapped);
}

void dispatch(VkDevice device, VkDeviceAddress address) {
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof address};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = make(device, vkCreateShaderModule,
                                 {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof spirv, spirv.data()}),
                  .pName = "main"},
        .layout = make(device, vkCreatePipelineLayout,
                       {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &range})};
    VkPipeline pipeline = nullptr;
    require(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline) == VK_SUCCESS,
            "cannot build a pipeline\n");

    const VkCommandBufferAllocateInfo one{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = make(device, vkCreateCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer commands = nullptr;
    require(vkAllocateCommandBuffers(device, &one, &commands) == VK_SUCCESS &&
                vkBeginCommandBuffer(commands, &begin) == VK_SUCCESS,
            "cannot record\n");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, info.layout, range.stageFlags, 0, range.size, &address);
    vkCmdDispatch(commands, 1, 1, 1);
    const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &written, 0,
                         nullptr, 0, nullptr);
    VkQueue queue = nullptr;
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    require(vkEndCommandBuffer(commands) == VK_SUCCESS && vkQueueSubmit(queue, 1, &submit, nullptr) == VK_SUCCESS &&
                vkQueueWaitIdle(queue) == VK_SUCCESS,
            "cannot run its dispatch\n");
}

} // namespace

int main(int argc, char** argv) {
    require(argc == 2, "cannot run without the name of a GPU\n");
    VkPhysicalDevice gpu = find_gpu(argv[1]);
    VkDevice device = make_device(gpu);
    const VkBufferDeviceAddressInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                           .buffer = make(device, vkCreateBuffer,
                                                          {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                           .size = word_count * sizeof(std::uint32_t),
                                                           .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT})};
    const std::uint32_t* words = back(gpu, device, buffer.buffer);
    dispatch(device, vkGetBufferDeviceAddress(device, &buffer));
    require(words[word_count - 1] == word_count - 1, "cannot read what it wrote\n");
    std::puts("ready");
    std::fflush(stdout);
    std::getchar();
    std::_Exit(0);
}
