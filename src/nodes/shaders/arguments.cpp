#include "nodes/shaders/arguments.hpp"

#include "control/service.hpp"
#include "graph/element.hpp"
#include "nodes/follower.hpp"
#include "nodes/services.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <ctime>

namespace ghost::nodes {
namespace {

using shader::Fill;
using Kind = shader::Input::Kind;

/// Beats wrap by multiples of this, which holds whole bars of 3, 4, 5 and 6, and phrases of up to 256 beats.
constexpr double beat_unit = 3840;

std::array<double, 4> date_of(double position, bool wall_clock) {
    constexpr double year_2000 = 946'684'800;
    const double now = wall_clock
                           ? std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count()
                           : year_2000 + position;
    const auto whole = static_cast<std::time_t>(graph::to_integer(std::floor(now)));
    std::tm parts{};
    (wall_clock ? localtime_r : gmtime_r)(&whole, &parts);
    return {parts.tm_year + 1900.0, parts.tm_mon + 1.0, static_cast<double>(parts.tm_mday),
            (parts.tm_hour * 3600) + (parts.tm_min * 60) + parts.tm_sec + (now - std::floor(now))};
}

} // namespace

bool Arguments::gather(const graph::Context& context, const Compiled& compiled, const Timing& timing) {
    numbers_.swap(last_numbers_);
    wires.swap(last_wires_);
    gather_inputs(context, compiled);
    gather_clocks(context, compiled, timing);
    gather_desk(context, compiled);
    std::span<const double> unused = numbers_; // They may have moved.
    for (shader::Value& value : values) {
        value.numbers = unused.first(static_cast<std::size_t>(unused[0]) + 1).subspan(1);
        unused = unused.subspan(value.numbers.size() + 1);
    }
    const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
    return wires != last_wires_ || !std::ranges::equal(numbers_, last_numbers_, {}, bits, bits);
}

void Arguments::gather_inputs(const graph::Context& context, const Compiled& compiled) {
    const std::span<const graph::View> views = declared_inputs(context);
    numbers_.clear();
    wires.clear();
    values.assign(views.size(), {});
    for (std::size_t index = 0; index < views.size(); ++index) {
        const shader::Input& input = compiled.effect->inputs[index];
        const graph::View& view = views[index];
        values[index].set = is_set(context, index);
        const bool given = values[index].set && input.kind != Kind::image;
        const std::span words(view.words, given ? std::size_t{std::min(view.count, input.count)} * view.width : 0);
        numbers_.push_back(static_cast<double>(words.size()));
        for (const double word : words) {
            numbers_.push_back(input.kind == Kind::choice ? input.choice_values.at(static_cast<std::size_t>(word))
                                                          : word);
        }
        if (input.kind == Kind::image) {
            wires.push_back(graph::load<image::Wire>(view.words));
        }
    }
}

void Arguments::gather_clocks(const graph::Context& context, const Compiled& compiled, const Timing& timing) {
    const graph::Frame& frame = *context.frame;
    // An input that is set takes the clock's place. Only one that is wired can grow, and so wraps.
    const auto counter = [&](Fill fill, std::optional<std::uint32_t> input, TimeWrap::Counter shows) {
        if (input && std::exchange(values[*input].set, false)) {
            shows.value = declared_inputs(context)[*input].words[0];
            shows.unit = declared_type(context).wired[context.inputs.size() - values.size() + *input] ? shows.unit : 0;
        }
        return compiled.reads(fill) ? shows : TimeWrap::Counter{};
    };
    const TimeWrap::Counters counters{
        counter(Fill::time, compiled.time_input, {frame.seconds, 1, timing.period}),
        counter(Fill::beat, compiled.beat_input, {frame.beat, frame.tempo / 60, beat_unit}),
        compiled.has_state // It counts the frames that its state has had.
            ? TimeWrap::Counter{}
            : counter(Fill::frame, {},
                      {static_cast<double>(frame.index), timing.fps, std::round(timing.period * timing.fps)})};
    const auto [now, before, share] =
        context.state<TimeWrap>().wrap(counters, frame.seconds, timing.period, timing.fade);

    const bool dated = compiled.reads(Fill::date) || compiled.reads(Fill::date_from_0);
    const bool keeps_date = context.held && moment.date[0] != 0;
    moment = {.time = now[0],
              .time_delta = compiled.reads(Fill::time_delta) ? frame.delta : 0,
              .frame = now[2],
              .frame_rate = timing.fps,
              .beat = now[1],
              .date = !dated || keeps_date ? moment.date : date_of(frame.seconds, timing.wall_clock)};
    fading.reset();
    progress = 1;
    if (share < 1 && before != now) {
        fading = moment;
        std::tie(fading->time, fading->beat, fading->frame) = std::tuple(before[0], before[1], before[2]);
        progress = share;
    }
    numbers_.append_range(now);
    numbers_.append_range(moment.date);
    numbers_.append_range(std::array{moment.time_delta, moment.frame_rate, progress});
}

void Arguments::gather_desk(const graph::Context& context, const Compiled& compiled) {
    const control::Desk& desk = context.services->control->desk();
    if (compiled.reads(Fill::mouse_pixels) && desk.clicks != 0) {
        const control::Desk::Switch& button = desk.buttons[0];
        moment.mouse_drag = {desk.drag.x, 1 - desk.drag.y, desk.click.x * (button.down ? 1 : -1),
                             (1 - desk.click.y) * (button.pressed ? 1 : -1)};
    }
    if (compiled.reads(Fill::mouse_unit) && desk.aspect != 0) {
        moment.mouse_unit = {desk.pointer.x, 1 - desk.pointer.y};
    }
    if (fading) {
        fading->mouse_drag = moment.mouse_drag;
        fading->mouse_unit = moment.mouse_unit;
    }
    numbers_.append_range(moment.mouse_drag);
    numbers_.append_range(moment.mouse_unit);
    numbers_.push_back(compiled.reads_keys ? static_cast<double>(desk.keys_version) : 0);
}

} // namespace ghost::nodes
