#include "engine/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::engine {

double Report::total(const Breakdown& breakdown) {
    double sum = 0;
    for (const auto& part : breakdown) {
        sum += part.second;
    }
    return sum;
}

Json Report::json() const {
    const auto object = [](const Breakdown& breakdown) {
        return Json(Json::object_t(breakdown.begin(), breakdown.end()));
    };
    return {
        {"gpu", gpu},
        {"frames", frames},
        {"first_frame_ms", first_frame_ms},
        {"frame_ms", object({{"mean", frame_ms.mean},
                             {"p50", frame_ms.p50},
                             {"p95", frame_ms.p95},
                             {"p99", frame_ms.p99},
                             {"max", frame_ms.max}})},
        {"cpu_ms",
         object(
             {{"graph", cpu_ms.graph}, {"record", cpu_ms.record}, {"wait", cpu_ms.wait}, {"untimed", cpu_ms.untimed}})},
        {"gpu_ms", object(gpu_ms)},
        {"upload_bytes_per_frame", total(uploads)},
        {"uploads", object(uploads)},
        {"dispatches_per_frame", dispatches_per_frame},
        {"gpu_memory_mb", gpu_memory_mb},
        {"peak_rss_mb", peak_rss_mb},
        {"state_hash", fmt::format("{:016x}", state_hash)},
        {"quality", Json::object()}};
}

} // namespace ghost::engine
