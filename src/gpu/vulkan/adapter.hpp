#pragma once

#include "gpu/vulkan/instance.hpp"

#include <string>
#include <string_view>

namespace ghost::gpu {

/// A physical device.
struct Adapter {
    std::shared_ptr<Instance> instance;
    VkPhysicalDevice handle = nullptr;
    VkPhysicalDeviceProperties properties{};
    std::string name;
    std::string lacks; ///< Why it cannot be used; empty if it can.
    std::uint32_t queue_family = 0;
    std::uint32_t timestamp_bits = 0;
    std::uint64_t largest_allocation = 0; ///< Bytes.

    bool is_cpu() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
};

/// The best usable device that matches: "" for any, "cpu", or part of a name. The bundled driver is loaded only if no
/// GPU matches. Throws Error, listing the devices present.
Adapter choose_adapter(std::string_view choice, const Settings& settings);

} // namespace ghost::gpu
