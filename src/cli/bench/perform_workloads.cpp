#include "cli/bench/workload.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ghost::cli::bench {
namespace {

double number_on(engine::Offline& offline, std::string_view pin) {
    graph::Evaluator& evaluator = offline.engine().evaluator();
    return evaluator.read(evaluator.netlist().find_output(pin)).words[0];
}

double last_second(const Setup& setup) { return static_cast<double>(setup.frames - 1) / 60; }

std::string list_of(std::uint32_t count, const auto& element) {
    std::string list;
    for (std::uint32_t index = 0; index < count; ++index) {
        list += fmt::format("{}{}", index == 0 ? "" : ", ", element(index));
    }
    return '[' + list + ']';
}

/// The next clip fades in over half of each second.
std::string deck_show(const Setup& setup) {
    ShowText show(setup.size, "deck");
    const std::string time = show.add("time", "time.clock");
    const std::string clips = list_of(setup.count, [&](std::uint32_t clip) {
        const auto add = [&](std::string_view type, const std::string& inputs) {
            return show.add(fmt::format("{}{}", type.substr(type.find('.') + 1), clip), type, inputs);
        };
        const std::string wave = add("time.lfo", fmt::format(R"("phase": {})", clip * 0.1));
        const std::string turn = add("math.multiply", fmt::format(R"("a": {}, "b": 0.1)", time));
        const std::string ramp = add("image.gradient", fmt::format(R"("angle": {})", turn));
        return add("image.hue", fmt::format(R"("image": {}, "brightness": {})", ramp, wave));
    });
    show.add("deck", "deck.play", fmt::format(R"("clips": {}, "follow": "next", "hold": 2)", clips));
    return std::move(show).finish();
}

Result measure_deck(const Setup& setup) {
    engine::Offline offline = run(deck_show(setup), setup);
    const double error =
        std::abs(number_on(offline, "deck.playing") - std::fmod(std::floor(last_second(setup)), setup.count));
    Result result{offline.report(), {at_most("clip_error", error, 0)}};
    const Setup few{3, setup.frames, setup.size, setup.gpu, false};
    const engine::Report small = run(deck_show(few), few).report();
    result.quality.push_back(
        at_most("dispatches_over_3_clips", result.report.dispatches_per_frame / small.dispatches_per_frame, 1.05));
    result.targets.push_back({"graph_ms_of_3_clips", small.cpu_ms.graph});
    result.targets.push_back({"record_ms_of_3_clips", small.cpu_ms.record});
    return result;
}

constexpr std::uint32_t cue_values = 100;

/// A cue every quarter of a second. Each value is set by every hundredth, to its number, over a second.
std::string cues_show(const Setup& setup) {
    ShowText show(setup.size, "");
    const std::string list =
        show.add("list", "cue.list", R"("cues": )" + list_of(setup.count, [](std::uint32_t cue) {
                                         return fmt::format(R"("{} {} Cue {}")", cue + 1, cue * 0.25, cue + 1);
                                     }));
    for (std::uint32_t value = 0; value < cue_values; ++value) {
        const std::string cues =
            list_of((setup.count / cue_values) + 1, [&](std::uint32_t key) { return (key * cue_values) + value; });
        show.add(fmt::format("value{}", value), "cue.value",
                 fmt::format(R"("list": {0}, "cues": {1}, "values": {1}, "fade": 1)", list, cues));
    }
    return std::move(show).finish();
}

Result measure_cues(const Setup& setup) {
    engine::Offline offline = run(cues_show(setup), setup);
    const double expected = std::min<double>(std::floor(last_second(setup) * 4) + 1, setup.count);
    Result result{offline.report(), {at_most("cue_error", std::abs(number_on(offline, "list.number") - expected), 0)}};
    graph::Evaluator& evaluator = offline.engine().evaluator();
    graph::Frame frame = evaluator.frame();
    frame.seconds = setup.count;
    ++frame.locates;
    const Clock::time_point start = Clock::now();
    evaluator.advance(frame);
    evaluator.evaluate();
    result.targets.push_back({"locate_to_end_ms", milliseconds(Clock::now() - start)});
    result.quality.push_back(at_most(
        "locate_error", std::abs(number_on(offline, "value0") - (setup.count - (setup.count % cue_values))), 0));
    return result;
}

std::string timeline_show(const Setup& setup) {
    constexpr std::uint32_t keys = 1000;
    ShowText show(setup.size, "");
    const std::string playhead = show.add("playhead", "timeline.play", fmt::format(R"("length": {})", keys - 1));
    const std::string times = list_of(keys, std::identity());
    for (std::uint32_t track = 0; track < setup.count; ++track) {
        show.add(fmt::format("track{}", track), "timeline.track",
                 fmt::format(R"("position": {0}, "times": {1}, "values": {1}, "curve": "{2}")", playhead, times,
                             track % 2 == 0 ? "linear" : "spline"));
    }
    return std::move(show).finish();
}

Result measure_timeline(const Setup& setup) {
    engine::Offline offline = run(timeline_show(setup), setup);
    return {offline.report(),
            {at_most("error", std::abs(number_on(offline, "track0") - std::min(last_second(setup), 999.0)), 1e-6)}};
}

/// A page that fills the picture, and turns a little on each frame.
std::string page_show(const Setup& setup) {
    constexpr std::string_view sentence = "A theatre leaves one lamp burning, so that nobody falls into the pit. ";
    std::string text;
    while (text.size() < setup.count) {
        text += sentence.substr(0, setup.count - text.size());
    }
    ShowText show(setup.size, "text");
    const std::string sway = show.add("sway", "time.lfo", R"("low": -0.002, "high": 0.002)");
    show.add("text", "image.text",
             fmt::format(R"("text": "{}", "size": {}, "width": 1.7, "align": "justify", "rotation": {})", text,
                         1.6 / std::sqrt(setup.count), sway));
    return std::move(show).finish();
}

std::string counter_show(const Setup& setup) {
    ShowText show(setup.size, "text");
    show.add("text", "image.text", R"("size": 0.2, "text": )" + show.add("code", "time.timecode"));
    return std::move(show).finish();
}

template <auto Show>
Result measure_text(const Setup& setup) {
    engine::Offline offline = run(Show(setup), setup);
    const Pixels pixels = picture_of(offline);
    double ink = 0;
    for (std::size_t red = 0; red < pixels.size(); red += 4) {
        ink += static_cast<double>(pixels[red]) / 255;
    }
    return {offline.report(),
            {at_least("ink", ink / static_cast<double>(setup.size.area()), 0.01),
             at_most("missing", number_on(offline, "text.missing"), 0)}};
}

} // namespace

std::span<const Workload> perform_workloads() {
    constexpr Size size{1920, 1080};
    static constexpr std::array<Workload, 5> all{{
        {"deck", "moving clips in one deck, which fades to the next each second", 1000, 600, size, deck_show,
         measure_deck},
        {"cues", "timed cues in one list, with 100 values that follow it", 10'000, 3600, size, cues_show, measure_cues},
        {"timeline", "tracks of 1,000 keys on one playhead", 1000, 3600, size, timeline_show, measure_timeline},
        {"text", "characters on a page that moves", 10'000, 600, size, page_show, measure_text<page_show>},
        {"timecode-text", "a text that changes on every second frame", 1, 600, size, counter_show,
         measure_text<counter_show>},
    }};
    return all;
}

} // namespace ghost::cli::bench
