#include "cli/bench/workload.hpp"
#include "control/live.hpp"
#include "show/control_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::cli::bench {
namespace {

using namespace std::chrono_literals;

/// Each control is mapped through a range to a node of its own.
std::string control_show(const Setup& setup) {
    ShowText show(setup.size, "black");
    show.add("black", "image.solid", R"("color": [0, 0, 0, 1])");
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        const std::string fader =
            show.add(fmt::format("in{}", index), "osc.in", fmt::format(R"("address": "/fader/{}", "high": 2)", index));
        show.add(fmt::format("pin{}", index), "math.add", fmt::format(R"("a": {}, "b": 1)", fader));
    }
    return std::move(show).finish();
}

/// All that a playing show's frame does for its controls, with a real socket on loopback, and no drawing.
class Desk {
public:
    explicit Desk(const Setup& setup)
        : offline_(show::Document::parse(control_show(setup), "control.json"), {setup.gpu}, Clock::now()),
          port_(io::UdpListener("127.0.0.1", 0).port()), sender_("127.0.0.1", port_),
          pin_(offline_.engine().evaluator().netlist().find_output("pin0")) {
        live_.configure({.control = std::make_shared<show::ControlSettings>("127.0.0.1", port_)}, true);
        if (live_.bulletin().facts().osc_address.empty()) {
            fail("cannot listen for OSC on port {}", port_);
        }
        frame(true);
        frame(true);
    }

    static std::string packet(double value) { return io::write_osc({"/fader/0", {&value, 1}}, 'f'); }
    void send(std::string_view packet) const { sender_.send(packet); }
    bool shows(double value) { return *offline_.engine().evaluator().read(pin_).words == (2 * value) + 1; }
    std::uint64_t packets() const { return live_.bulletin().facts().osc_packets; }

    /// Returns microseconds.
    double frame(bool patient) {
        graph::Evaluator& evaluator = offline_.engine().evaluator();
        const Clock::time_point start = Clock::now();
        {
            const control::Live::Draw draw(live_, &frame_, patient);
            evaluator.advance(frame_);
            offline_.engine().control().wake(evaluator);
            evaluator.evaluate();
        }
        live_.flush();
        ++frame_.index;
        return milliseconds(Clock::now() - start) * 1000;
    }

private:
    engine::Offline offline_;
    SharedMemory memo_{"memo"};
    SharedMemory tape_{"tape"};
    control::Live live_{offline_.engine().control(), memo_, tape_, [] {}};
    std::uint16_t port_;
    io::UdpSender sender_;
    std::uint32_t pin_;
    graph::Frame frame_;
};

double percentile(std::vector<double> times, double share) {
    std::ranges::sort(times);
    return times[static_cast<std::size_t>(share * static_cast<double>(times.size() - 1))];
}

struct Moves {
    std::vector<double> latencies; ///< From before the packet is sent until the pin has it.
    std::vector<double> frames;    ///< With the packet already read, as it is unless it comes at the last moment.
    double missed = 0;
};

Moves move_one(Desk& desk, std::int64_t count) {
    Moves moves;
    for (std::int64_t index = 0; index < 2 * count; ++index) {
        const auto value = static_cast<double>(index % 1000);
        const std::string packet = Desk::packet(value);
        const std::uint64_t before = desk.packets();
        const Clock::time_point start = Clock::now();
        desk.send(packet);
        if (index % 2 == 0) {
            desk.frame(true);
            moves.latencies.push_back(milliseconds(Clock::now() - start) * 1000);
        } else {
            do {
                std::this_thread::sleep_for(200us);
            } while (desk.packets() == before && Clock::now() < start + 1s);
            moves.frames.push_back(desk.frame(true));
        }
        moves.missed += desk.shows(value) ? 0 : 1;
    }
    return moves;
}

Result measure_control(const Setup& setup) {
    Setup alone = setup;
    alone.count = 1;
    const Moves one = [&] {
        Desk desk(alone);
        return move_one(desk, setup.frames);
    }();
    Desk desk(setup);
    const Moves many = move_one(desk, setup.frames);

    std::vector<double> flooded;
    const std::uint64_t packets = desk.packets();
    const Clock::time_point start = Clock::now();
    {
        const std::jthread flood([&](const std::stop_token& stop) {
            for (const std::string packet = Desk::packet(0.25); !stop.stop_requested();) {
                desk.send(packet);
            }
        });
        for (std::int64_t frame = 1; frame <= std::min<std::int64_t>(setup.frames, 120); ++frame) {
            std::this_thread::sleep_until(start + (frame * 16'667us));
            flooded.push_back(desk.frame(false));
        }
    }
    const double rate = static_cast<double>(desk.packets() - packets) / milliseconds(Clock::now() - start) * 1000;
    desk.frame(true);
    desk.send(Desk::packet(0.75));
    desk.frame(true);
    const double frame_us = percentile(many.frames, 0.5);
    return {.quality = {at_most("missed", one.missed + many.missed + (desk.shows(0.75) ? 0 : 1), 0)},
            .targets = {{"latency_us", percentile(many.latencies, 0.5)},
                        {"latency_p99_us", percentile(many.latencies, 0.99)},
                        {"frame_us", frame_us},
                        at_most("over_one_mapping", frame_us / percentile(one.frames, 0.5), 2),
                        {"flood_packets_per_s", rate},
                        {"flood_frame_us", percentile(flooded, 0.5)},
                        at_most("flood_frame_max_us", percentile(flooded, 1), 2000)}};
}

} // namespace

std::span<const Workload> control_workloads() {
    static const std::array workloads{Workload{"control",
                                               "OSC to a pin: latency, one control moving among many, and a flood",
                                               10'000, 600, Size{16, 16}, control_show, measure_control}};
    return workloads;
}

} // namespace ghost::cli::bench
