#include "base/log.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>

namespace ghost::log {

void write(Level level, fmt::string_view format, fmt::format_args arguments) {
    constexpr std::size_t queued_lines = 1024;
    static const auto writer = std::make_shared<spdlog::details::thread_pool>(queued_lines, 1);
    static const auto logger = [] {
        auto made = std::make_shared<spdlog::async_logger>("", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(),
                                                           writer, spdlog::async_overflow_policy::overrun_oldest);
        made->set_pattern("%T %^%l%$: %v");
        return made;
    }();
    constexpr std::array levels{spdlog::level::info, spdlog::level::warn, spdlog::level::err};
    logger->log(levels[static_cast<std::size_t>(level)], fmt::vformat(format, arguments));
}

} // namespace ghost::log
