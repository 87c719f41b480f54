#include "base/process.hpp"
#include "base/shared_memory.hpp"
#include "cli/bench/workload.hpp"
#include "engine/outputs/outputs.hpp"
#include "gpu/bandwidth.hpp"
#include "output/dmx/wires.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ctime>
#include <numeric>

namespace ghost::cli::bench {
namespace {

constexpr double overlap = 0.15;

/// A moving picture, whose brightest channel is never dark.
std::string moving_show(Size size) {
    ShowText show(size, "ramp");
    const std::string time = show.add("time", "time.clock");
    show.add("ramp", "image.gradient", fmt::format(R"("colors": ["#ff4000", "#0080ff"], "angle": {})", time));
    return std::move(show).finish();
}

double gpu_ms(const engine::Report& report, std::string_view pass) {
    double total = 0;
    for (const auto& [name, ms] : report.gpu_ms) {
        total += name == pass ? ms : 0;
    }
    return total;
}

std::shared_ptr<engine::PreparedVenue> prepare(const std::string& text) {
    return std::make_shared<engine::PreparedVenue>(output::parse_venue(text, "venue.json"));
}

std::string wall_show(const Setup& setup) {
    const double width = setup.size.width * (setup.count - ((setup.count - 1) * overlap));
    return moving_show({std::min(static_cast<std::uint32_t>(width), 16384U), setup.size.height});
}

/// A row of projectors with everything in use. `drag` moves a point of the first one's mesh.
std::string wall_venue(const Setup& setup, double drag) {
    const double width = 1 / (setup.count - ((setup.count - 1) * overlap));
    std::string outputs;
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        std::string mesh;
        std::string mask;
        for (int row = 0; row < 9; ++row) {
            for (int column = 0; column < 9; ++column) {
                mesh += fmt::format("{}[{}, {}]", mesh.empty() ? "" : ", ",
                                    (column / 8.0) + (index == 0 && row == 4 && column == 4 ? drag : 0),
                                    (row / 8.0) + (0.02 * std::sin(column * 0.8)));
            }
        }
        for (int corner = 0; corner < 32; ++corner) {
            mask += fmt::format("{}[{}, {}]", mask.empty() ? "" : ", ", 0.5 + (0.1 * std::cos(corner * 0.196)),
                                0.8 + (0.15 * std::sin(corner * 0.196)));
        }
        outputs += fmt::format(
            R"({}"{}": {{"size": [{}, {}], "slice": [{}, 0, {}, 1], "black_lift": 0.03,
            "corners": [[0.02, 0.03], [0.99, 0.01], [0.97, 0.96], [0.01, 0.99]], "blend": {{"left": {}, "right": {}}},
            "mesh": {{"columns": 9, "rows": 9, "points": [{}]}}, "masks": [{{"points": [{}], "feather": 0.02}}]}})",
            index == 0 ? "" : ", ", index, setup.size.width, setup.size.height, index * width * (1 - overlap), width,
            index == 0 ? 0 : overlap, index + 1 == setup.count ? 0 : overlap, mesh, mask);
    }
    return fmt::format(R"({{"ghostlight_venue": 1, "outputs": {{{}}}}})", outputs);
}

Result measure_wall(const Setup& setup) {
    engine::Offline offline(show::Document::parse(wall_show(setup), "benchmark.json"), {.gpu = setup.gpu},
                            Clock::now());
    gpu::Gpu& gpu = offline.engine().gpu();
    engine::Outputs outputs(offline.engine());
    const Clock::time_point start = Clock::now();
    const std::array venues{prepare(wall_venue(setup, 0)), prepare(wall_venue(setup, 0.01))};
    const double prepare_ms = milliseconds(Clock::now() - start) / 2;
    gpu::Image last;
    const auto draw = [&](std::int64_t, bool) {
        outputs.follow({});
        for (const output::Output& output : outputs.venue().venue.outputs) {
            last = outputs.draw(output.name);
        }
        return Clock::duration{};
    };
    outputs.set_venue(venues[0]);
    offline.run(setup.frames, 0, draw);
    Result result{offline.report()};
    offline.run(std::min<std::int64_t>(setup.frames, 20) + 1, 0, [&](std::int64_t frame, bool changed) {
        outputs.set_venue(venues[frame % 2]);
        return draw(frame, changed);
    });
    const double bake_ms = gpu_ms(offline.report(), "output.bake");

    const Pixels pixels = read_pixels(gpu, last);
    double lit = 0;
    for (std::size_t at = 0; at < pixels.size(); at += 4) {
        lit += std::max(pixels[at], pixels[at + 2]) > std::byte{40} ? 1 : 0;
    }
    lit /= static_cast<double>(setup.size.area());
    result.quality = {at_least("share_lit", lit, 0.75), at_most("share_not_masked", lit, 0.92)};
    const double warp_ms = gpu_ms(result.report, "output.warp");
    constexpr double bytes_a_pixel = 8 + 8 + 4; // The source, the map and the picture.
    const double bytes_a_second = bytes_a_pixel * static_cast<double>(setup.size.area()) * setup.count / warp_ms * 1e3;
    result.targets = {{"warp_ms", warp_ms},
                      {"warp_ms_an_output", warp_ms / setup.count},
                      {"share_of_copy_bandwidth", bytes_a_second / gpu::measure_copy_bandwidth(gpu)},
                      {"drag_gpu_ms", bake_ms},
                      {"drag_prepare_ms", prepare_ms}};
    return result;
}

std::string led_show(const Setup& setup) { return moving_show(setup.size); }

double thread_ms() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (static_cast<double>(time.tv_sec) * 1e3) + (static_cast<double>(time.tv_nsec) / 1e6);
}

/// One matrix with a universe for each row, sent to a socket of the benchmark's own on the loopback.
Result measure_leds(const Setup& setup) {
    const Descriptor sink(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    sockaddr_in local{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof local;
    if (!sink || bind(sink.get(), reinterpret_cast<sockaddr*>(&local), length) != 0 ||
        getsockname(sink.get(), reinterpret_cast<sockaddr*>(&local), &length) != 0) {
        fail_errno("cannot listen on the loopback");
    }
    const auto venue = prepare(fmt::format(R"({{"ghostlight_venue": 1, "fixtures": {{"wall": {{"protocol": "sacn",
        "address": "127.0.0.1", "port": {}, "pixels": [170, {}], "serpentine": true, "order": "grb"}}}}}})",
                                           ntohs(local.sin_port), setup.count));
    engine::Offline offline(show::Document::parse(led_show(setup), "benchmark.json"), {.gpu = setup.gpu}, Clock::now());
    engine::Outputs outputs(offline.engine());
    SharedMemory memory("ghostlight-benchmark");
    auto& board = memory.as<output::dmx::LampBoard>();
    output::dmx::Sampler sampler(offline.engine().gpu(), board);
    outputs.set_venue(venue);
    sampler.set(venue->spots);
    double frame_thread_ms = 0;
    offline.run(setup.frames, 0, [&](std::int64_t frame, bool) {
        const double start = thread_ms();
        sampler.sent();
        outputs.follow({});
        sampler.record(outputs.sources());
        frame_thread_ms += frame == 0 ? 0 : thread_ms() - start;
        return Clock::duration{};
    });
    Result result{offline.report()};
    sampler.sent();
    for (const auto deadline = Clock::now() + std::chrono::seconds(10);
         board.posts() == 0 && Clock::now() < deadline;) {
        board.bell.wait(0, deadline);
    }

    output::dmx::Wires wires(venue->venue, {});
    output::dmx::Wires::Tally tally;
    std::vector<output::dmx::Color> colors(venue->spots->lamps.size());
    std::array<std::uint8_t, 1024> packet{};
    double fill_ms = 0;
    double send_ms = 0;
    for (std::int64_t frame = 0; frame < setup.frames; ++frame) {
        const double start = thread_ms();
        board.read(venue->spots->order, colors);
        wires.universes().fill(colors, 1);
        const double filled = thread_ms();
        wires.send(frame, Clock::now() + std::chrono::seconds(1), tally);
        fill_ms += filled - start;
        send_ms += thread_ms() - filled;
        while (recv(sink.get(), packet.data(), packet.size(), 0) > 0) {
        }
    }
    const auto frames = static_cast<double>(setup.frames);
    const std::span levels = std::span(packet).subspan(126, 510);
    result.quality = {at_least("packets_a_frame", static_cast<double>(tally.packets) / frames, setup.count),
                      at_least("mean_level_received", std::reduce(levels.begin(), levels.end(), 0.0) / 510, 20)};
    result.targets = {{"leds", static_cast<double>(colors.size())},
                      {"sample_gpu_ms", gpu_ms(result.report, "output.lamps") + gpu_ms(result.report, "read back")},
                      {"frame_thread_ms", frame_thread_ms / frames},
                      {"fill_ms", fill_ms / frames},
                      {"send_ms", send_ms / frames}};
    return result;
}

} // namespace

std::span<const Workload> output_workloads() {
    static constexpr std::array<Workload, 2> all{{{"outputs",
                                                   "blended projectors with corner pins, meshes and masks",
                                                   4,
                                                   300,
                                                   {3840, 2160},
                                                   wall_show,
                                                   measure_wall},
                                                  {"leds",
                                                   "universes of 170 LEDs over sACN, on the loopback",
                                                   1000,
                                                   300,
                                                   {1920, 1080},
                                                   led_show,
                                                   measure_leds}}};
    return all;
}

} // namespace ghost::cli::bench
