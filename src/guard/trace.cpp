#include "guard/trace.hpp"

#ifdef TRACY_ENABLE

#include "guard/hitch.hpp"

#include <fmt/format.h>
#include <tracy/Tracy.hpp>

namespace ghost::guard {
namespace {

constexpr auto places = [] {
    std::array<tracy::SourceLocationData, phase_names.size()> all{};
    for (std::size_t phase = 0; phase < all.size(); ++phase) {
        all[phase] = {phase_names[phase].data(), "frame", __FILE__, __LINE__, 0};
    }
    return all;
}();

constexpr const char* hitch_plot = "hitch ms"; // Tracy knows a plot by the address of its name.

thread_local std::optional<tracy::ScopedZone> zone;

} // namespace

void trace_phase(Phase phase) { zone.emplace(&places[std::to_underlying(phase)]); }

void trace_end(bool ran) {
    zone.reset();
    if (ran) {
        FrameMark;
    }
}

void trace_frame(double cpu_ms, double gpu_ms) {
    TracyPlot("CPU ms", cpu_ms);
    TracyPlot("GPU ms", gpu_ms);
    TracyPlot(hitch_plot, 0.0);
}

void trace_hitch(const Hitch& hitch) {
    TracyPlot(hitch_plot, hitch.frame_ms());
    const std::string text = fmt::format("hitch: frame {} took {:.1f} ms", hitch.frame, hitch.frame_ms());
    TracyMessage(text.data(), text.size());
}

} // namespace ghost::guard

#else

namespace ghost::guard {

void trace_phase(Phase /*phase*/) {}
void trace_end(bool /*ran*/) {}
void trace_frame(double /*cpu_ms*/, double /*gpu_ms*/) {}
void trace_hitch(const Hitch& /*hitch*/) {}

} // namespace ghost::guard

#endif
