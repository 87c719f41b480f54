#include "gpu/vulkan/result.hpp"

#include "gpu/resources.hpp"

#include <string>

namespace ghost::gpu {

void throw_result(VkResult result, const char* action) {
    switch (result) {
    case VK_ERROR_DEVICE_LOST:
        throw DeviceLost(std::string("cannot ") + action + ": the GPU device was lost");
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        throw OutOfMemory(std::string("cannot ") + action + ": the GPU driver is out of system memory");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        throw OutOfMemory(std::string("cannot ") + action + ": out of GPU memory");
    default:
        fail("cannot {}: Vulkan error {}", action, static_cast<int>(result));
    }
}

} // namespace ghost::gpu
