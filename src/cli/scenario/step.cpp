#include "cli/scenario/step.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "engine/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace ghost::cli::scenario {
namespace {

namespace text = show::json;
using Kind = Step::Kind;

std::string as_json(std::string_view string) {
    std::string json;
    text::write_string(json, string);
    return json;
}

void read_refusal(const Fields& fields, Step& step) {
    if (text::is_string(fields.json("refused"))) {
        step.refusal = fields.string("refused");
    } else if (fields.flag("refused")) {
        step.refusal = "";
    }
}

void read_patch(const Fields& fields, Step& step) {
    step.command = "show_patch";
    step.arguments = fmt::format(R"({{"patch":{}}})", fields.json("patch"));
    read_refusal(fields, step);
}

/// Makes the step set the input that `key` names.
void set_input(const Fields& fields, std::string_view key, std::string_view value, Step& step) {
    step.subject = fields.string(key).value_or("");
    const std::size_t dot = step.subject.rfind('.');
    if (dot == std::string::npos) {
        fields.mistyped(key, "\"node.input\"");
    }
    std::string pointer = "/nodes/";
    for (const auto [at, letter] : std::views::enumerate(step.subject)) {
        if (letter == '~' || letter == '/') {
            pointer += letter == '~' ? "~0" : "~1";
        } else {
            pointer += std::cmp_equal(at, dot) ? "/inputs/" : std::string(1, letter);
        }
    }
    step.command = "show_patch";
    step.arguments = fmt::format(R"({{"patch":[{{"op":"add","path":{},"value":{}}}]}})", as_json(pointer), value);
}

void read_set(const Fields& fields, Step& step) {
    set_input(fields, "set", fields.required("to"), step);
    read_refusal(fields, step);
}

void read_pulse(const Fields& fields, Step& step) { set_input(fields, "pulse", "true", step); }

void read_command(const Fields& fields, Step& step) {
    step.command = fields.string("command").value_or("");
    constexpr std::array<std::string_view, 4> ours{"clock_step", "clock_resume", "show_open", "quit"};
    if (std::ranges::contains(ours, step.command)) {
        fields.refuse("command", step.command + " is for the runner alone, which opens the show and runs its frames");
    }
    step.arguments = fields.has("arguments") ? fields.json("arguments") : "{}";
    step.equals = fields.json("reply");
    if (fields.has("reply") && (!text::is_object(step.equals) || text::members(step.equals).empty())) {
        fields.mistyped("reply", "an object with the members to expect");
    }
    step.tolerance = fields.number("tolerance", 0, 1e300).value_or(1e-9);
    read_refusal(fields, step);
    if (step.refusal && fields.has("reply")) {
        fields.refuse("reply", "a command that is refused has no reply");
    }
}

void read_bounds(const Fields& fields, Step& step) {
    step.equals = fields.json("equals");
    step.min = fields.json("min");
    step.max = fields.json("max");
    if (step.equals.empty() && step.min.empty() && step.max.empty() && !step.count) {
        fields.refuse("", R"(it expects nothing; give "equals", "min" or "max")");
    }
}

void read_pin(const Fields& fields, Step& step) {
    step.subject = fields.string("pin").value_or("");
    step.command = "pin_get";
    step.arguments = fmt::format(R"({{"pin":{}}})", fields.json("pin"));
    step.count = fields.integer("count", 0, limits::spread_length);
    step.tolerance = fields.number("tolerance", 0, 1e300).value_or(1e-9);
    read_bounds(fields, step);
    for (const std::string_view key : {"min", "max"}) {
        const auto components = text::members(fields.json(key));
        const auto is_number = [](const text::Member& each) { return each.key.empty() && text::number(each.value); };
        if (fields.has(key) && !text::number(fields.json(key)) &&
            (components.empty() || !std::ranges::all_of(components, is_number))) {
            fields.mistyped(key, "a number, or a list with one for each component");
        }
    }
}

void read_screenshot(const Fields& fields, Step& step) {
    step.subject = fields.string("node").value_or("");
    step.command = "screenshot";
    step.arguments =
        fmt::format(R"({{"node":{},"alpha":{}}})", fields.has("node") ? fields.json("node") : "null", step.alpha);
    step.tolerance = fields.number("tolerance", 0, 255).value_or(1);
}

void read_pixel(const Fields& fields, Step& step) {
    const auto place = fields.integers("pixel", 2, 2, 0, limits::image_side - 1);
    step.x = place[0];
    step.y = place[1];
    read_bounds(fields, step);
    std::size_t channels = 0;
    for (const std::string_view key : {"equals", "min", "max"}) {
        if (fields.has(key)) {
            channels = fields.integers(key, channels == 0 ? 3 : channels, channels == 0 ? 4 : channels, 0, 255).size();
        }
    }
    step.alpha = channels == 4;
    read_screenshot(fields, step);
}

void read_image(const Fields& fields, Step& step) {
    step.reference = fields.string("image").value_or("");
    if (step.reference.extension() != ".png") { // An update must not write over a show.
        fields.mistyped("image", "the name of a .png file");
    }
    step.alpha = fields.flag("alpha");
    step.outliers = fields.number("outliers", 0, 1).value_or(0);
    read_screenshot(fields, step);
}

void read_error(const Fields& fields, Step& step) {
    step.subject = fields.string(step.kind == Kind::error ? "error" : "no_error").value_or("");
    step.command = "status";
    step.contains = fields.string("contains").value_or("");
}

struct Form {
    std::vector<std::string_view> keys; ///< The first says which form a step has.
    Kind kind;
    void (*read)(const Fields&, Step&);
};

const std::vector<Form>& forms() {
    static const std::vector<Form> all{
        {{"patch", "refused"}, Kind::command, read_patch},
        {{"set", "to", "refused"}, Kind::command, read_set},
        {{"pulse"}, Kind::pulse, read_pulse},
        {{"command", "arguments", "reply", "tolerance", "refused"}, Kind::command, read_command},
        {{"pin", "equals", "tolerance", "min", "max", "count"}, Kind::pin, read_pin},
        {{"pixel", "node", "equals", "tolerance", "min", "max"}, Kind::pixel, read_pixel},
        {{"image", "node", "alpha", "tolerance", "outliers"}, Kind::image, read_image},
        {{"error", "contains"}, Kind::error, read_error},
        {{"no_error"}, Kind::no_error, read_error},
    };
    return all;
}

const Form& form_of(const Fields& fields, std::span<const std::string_view> timing) {
    const Form* found = nullptr;
    for (const Form& form : forms()) {
        if (fields.has(form.keys[0])) {
            if (found != nullptr) {
                fields.refuse(form.keys[0],
                              fmt::format(R"("{}" and "{}" need a step each)", found->keys[0], form.keys[0]));
            }
            found = &form;
        }
    }
    std::vector<std::string_view> keys(std::from_range, timing);
    for (const Form& form : found != nullptr ? std::span(found, 1) : std::span(forms())) {
        std::ranges::copy_if(form.keys, std::back_inserter(keys),
                             [&](std::string_view key) { return !std::ranges::contains(keys, key); });
    }
    fields.allow(keys);
    if (found == nullptr) {
        const auto names = forms() | std::views::transform([](const Form& form) { return form.keys[0]; });
        fields.refuse("", fmt::format("it needs one of {}", fmt::join(names, ", ")));
    }
    return *found;
}

} // namespace

Step read_step(const Fields& fields, std::span<const std::string_view> timing, const std::filesystem::path& folder) {
    const Form& form = form_of(fields, timing);
    Step step{.kind = form.kind, .name = fields.name(), .line = fields.line()};
    form.read(fields, step);
    step.reference = folder / step.reference;
    try { // A mistyped command is the scenario's fault, and must not pass for the refusal that it expects.
        const engine::Call call(0, {step.command, step.arguments});
        step.reads = call.command().effect == engine::Command::Effect::reads;
    } catch (const Error& error) {
        fields.refuse(form.keys[0], error.what());
    }
    return step;
}

} // namespace ghost::cli::scenario
