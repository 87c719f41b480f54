#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

namespace ghost::gpu {

/// Throws DeviceLost, OutOfMemory or Error, as "cannot `action`: reason".
[[noreturn]] void throw_result(VkResult result, const char* action);

/// Throws if `result` is a failure, and returns it otherwise.
inline VkResult check(VkResult result, const char* action) {
    if (result < 0) {
        throw_result(result, action);
    }
    return result;
}

inline bool is_shortage(VkResult result) {
    return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

/// The list that a Vulkan function gives when asked for its length and then for its elements.
template <typename T, typename Function, typename... Arguments>
std::vector<T> enumerate(const char* action, Function function, Arguments... arguments) {
    std::vector<T> list;
    std::uint32_t count = 0;
    do {
        check(function(arguments..., &count, nullptr), action);
        list.resize(count);
    } while (check(function(arguments..., &count, list.data()), action) == VK_INCOMPLETE);
    list.resize(count);
    return list;
}

/// A length as Vulkan takes it.
std::uint32_t count_of(const auto& range) { return static_cast<std::uint32_t>(std::size(range)); }

} // namespace ghost::gpu
