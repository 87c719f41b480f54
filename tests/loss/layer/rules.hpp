#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>
#include <vector>

namespace ghost::test {

struct Fault {
    VkResult result = VK_SUCCESS;
    bool sticky = false; ///< The device stays lost until it is destroyed.
};

/// The rules in the file that FAULT_FILE names, which docs/gpu.md describes. They count calls from when it last
/// changed. Only one thread may use them at a time.
class Rules {
public:
    /// Counts the call. `width` is an image's.
    Fault on_call(std::string_view call, std::uint32_t width = 0);
    /// Counts a submit that holds a dispatch of this SPIR-V.
    Fault on_shader(std::string_view code);
    /// Adds a line to the file of that name with ".log" added, with the monotonic clock in milliseconds.
    void log(std::string_view what) const;

private:
    struct Rule {
        std::string call;
        std::string text; ///< Of a shader.
        std::uint64_t nth = 1;
        bool lasting = false;
        bool every = false;
        std::uint32_t least_width = 0;
        Fault fault{VK_ERROR_DEVICE_LOST};
        std::uint64_t seen = 0;
    };

    static Rule parse(const std::string& line);
    void refresh();
    Fault count(Rule& rule) const;

    std::string file_;
    std::string text_;
    std::vector<Rule> rules_;
};

} // namespace ghost::test
