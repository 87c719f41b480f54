#pragma once

#include "gpu/vulkan/result.hpp"
#include "gpu/vulkan/settings.hpp"

#include <memory>

namespace ghost::gpu {

enum class Drivers : std::uint8_t { system, bundled };

/// A Vulkan instance. Under validation, any warning or error of the layer is printed and aborts the process.
class Instance {
public:
    /// Null if there are no such drivers.
    static std::shared_ptr<Instance> open(Drivers drivers, const Settings& settings);

    Instance() = default;
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    VkInstance handle = nullptr;
    bool has_surfaces = false;

private:
    VkDebugUtilsMessengerEXT messenger_ = nullptr;
};

} // namespace ghost::gpu
