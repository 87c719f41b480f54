#include "gpu/vulkan/settings.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <ranges>

namespace ghost::gpu {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): nothing sets variables while threads run
    return value != nullptr ? value : "";
}

void turn_off(Settings& settings, std::string_view name) {
    using Feature = std::pair<std::string_view, bool Settings::*>;
    constexpr std::array features{Feature{"timestamps", &Settings::timestamps},
                                  Feature{"overlap", &Settings::overlap},
                                  Feature{"unified_memory", &Settings::unified_memory},
                                  Feature{"present", &Settings::present},
                                  Feature{"mailbox", &Settings::mailbox},
                                  Feature{"compute_derivatives", &Settings::compute_derivatives},
                                  Feature{"shader_clock", &Settings::shader_clock},
                                  Feature{"atomics64", &Settings::atomics64},
                                  Feature{"float16", &Settings::float16},
                                  Feature{"float64", &Settings::float64},
                                  Feature{"ray_query", &Settings::ray_query},
                                  Feature{"exact_bounds", &Settings::exact_bounds},
                                  Feature{"host_import", &Settings::host_import},
                                  Feature{"compressed_images", &Settings::compressed_images},
                                  Feature{"barriers", &Settings::barriers}};
    Nearest nearest(name);
    for (const auto& [known, member] : features) {
        if (known == name) {
            settings.*member = false;
            return;
        }
        nearest.offer(known);
    }
    fail("GHOSTLIGHT_GPU_OFF names \"{}\", which is not an optional feature{}", name, nearest.hint());
}

} // namespace

Settings Settings::from_environment() {
    Settings settings;
    const std::string_view validate = variable("GHOSTLIGHT_VALIDATE");
    settings.validate = !validate.empty() && validate != "0";

    for (const auto name : std::views::split(variable("GHOSTLIGHT_GPU_OFF"), ',')) {
        if (!name.empty()) {
            turn_off(settings, std::string_view(name));
        }
    }
    if (!settings.barriers && !settings.validate) {
        fail("GHOSTLIGHT_GPU_OFF=barriers draws wrong pictures, and is only for use with GHOSTLIGHT_VALIDATE=1");
    }

    if (const std::string_view limit = variable("GHOSTLIGHT_GPU_MEMORY_MB"); !limit.empty()) {
        std::uint32_t megabytes = 0;
        if (std::from_chars(limit.begin(), limit.end(), megabytes).ptr != limit.end() || megabytes == 0) {
            fail("GHOSTLIGHT_GPU_MEMORY_MB must be a whole number above 0, not \"{}\"", limit);
        }
        settings.memory_limit = std::uint64_t{megabytes} << 20;
    }
    return settings;
}

} // namespace ghost::gpu
