#include "gpu/vulkan/adapter.hpp"

#include "base/error.hpp"
#include "gpu/vulkan/features.hpp"

#include <algorithm>
#include <cctype>

namespace ghost::gpu {
namespace {

Adapter describe(const std::shared_ptr<Instance>& instance, VkPhysicalDevice handle) {
    Adapter adapter{.instance = instance, .handle = handle};
    vkGetPhysicalDeviceProperties(handle, &adapter.properties);
    adapter.name = adapter.properties.deviceName;
    if (adapter.properties.apiVersion < VK_API_VERSION_1_3) {
        adapter.lacks = "Vulkan 1.3";
        return adapter;
    }

    if (const char* missing = missing_feature(handle)) {
        adapter.lacks = missing;
    }

    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto family = std::ranges::find_if(families, [](auto& each) { return (each.queueFlags & needed) == needed; });
    if (family == families.end()) {
        adapter.lacks = "a queue for graphics and compute";
        return adapter;
    }
    adapter.queue_family = static_cast<std::uint32_t>(family - families.begin());
    adapter.timestamp_bits = family->timestampValidBits;

    VkPhysicalDeviceVulkan13Properties v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                           .pNext = &v13};
    VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties2(handle, &all);
    adapter.largest_allocation = std::min(v11.maxMemoryAllocationSize, v13.maxBufferSize);
    return adapter;
}

int rank(const Adapter& adapter) {
    switch (adapter.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 3;
    default:
        return 2;
    }
}

/// Best first.
std::vector<Adapter> list_adapters(Drivers drivers, const Settings& settings) {
    std::vector<Adapter> adapters;
    const auto instance = Instance::open(drivers, settings);
    // Drivers that are installed without their hardware fail here.
    std::uint32_t count = 0;
    if (!instance || vkEnumeratePhysicalDevices(instance->handle, &count, nullptr) == VK_ERROR_INITIALIZATION_FAILED) {
        return adapters;
    }
    for (auto* handle : enumerate<VkPhysicalDevice>("list the GPUs", vkEnumeratePhysicalDevices, instance->handle)) {
        adapters.push_back(describe(instance, handle));
    }
    std::ranges::stable_sort(adapters, {}, rank);
    return adapters;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return lower;
}

} // namespace

Adapter choose_adapter(std::string_view choice, const Settings& settings) {
    const std::string wanted = lower_case(choice);
    const bool wants_cpu = wanted == "cpu";
    const auto suits = [&](const Adapter& adapter) {
        return adapter.lacks.empty() && (wants_cpu ? adapter.is_cpu() : lower_case(adapter.name).contains(wanted));
    };

    std::vector<Adapter> system;
    if (!wants_cpu) {
        system = list_adapters(Drivers::system, settings);
        if (const auto found = std::ranges::find_if(system, suits); found != system.end() && !found->is_cpu()) {
            return *found;
        }
    }
    std::vector<Adapter> adapters = list_adapters(Drivers::bundled, settings);
    if (wants_cpu && std::ranges::none_of(adapters, suits)) {
        system = list_adapters(Drivers::system, settings);
    }
    adapters.append_range(system);
    if (const auto found = std::ranges::find_if(adapters, suits); found != adapters.end()) {
        return *found;
    }

    if (adapters.empty()) {
        fail("there is no Vulkan device; install your GPU's Vulkan driver, or use the full package, which can draw on "
             "the CPU");
    }
    std::string present;
    for (const Adapter& adapter : adapters) {
        present += (present.empty() ? "\"" : ", \"") + adapter.name + '"';
        present += adapter.lacks.empty() ? "" : " (lacks " + adapter.lacks + ")";
    }
    if (choice.empty()) {
        fail("there is no usable GPU; present: {}", present);
    }
    fail("no usable GPU matches \"{}\"; present: {}", choice, present);
}

} // namespace ghost::gpu
