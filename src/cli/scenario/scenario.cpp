#include "cli/scenario/scenario.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "cli/scenario/step.hpp"
#include "show/document.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace ghost::cli::scenario {
namespace {

namespace text = show::json;
using namespace std::string_view_literals;
using Kind = Step::Kind;

void read_show(const Fields& fields, show::Source& source, Scenario& scenario) {
    const std::string_view given = fields.required("show");
    if (text::is_object(given)) {
        scenario.show_file = scenario.file;
        // On the lines that it has here, so that messages point into the scenario.
        scenario.show_text = std::string(source.line(given) - 1, '\n').append(given);
    } else if (text::is_string(given)) {
        scenario.show_file = scenario.file.parent_path() / text::unquote(given);
        try {
            scenario.show_text = read_file(scenario.show_file, limits::show_bytes);
        } catch (const Error& error) {
            fields.refuse("show", error.what());
        }
    } else {
        fields.mistyped("show", "a path or a show");
    }
    show::Document::parse(scenario.show_text, scenario.show_file); // Before a host is started for it.
}

void read_steps(const Fields& top, show::Source& source, std::int64_t frames, Scenario& scenario) {
    std::map<std::string, std::int64_t> pulsed; // The last frame for each input.
    std::int64_t frame = 0;
    std::int64_t held = -1;
    for (const text::Member& member : top.list("steps")) {
        const Fields fields(source, member.value, fmt::format("step {}", scenario.steps.size() + 1));
        Step step = read_step(fields, std::array{"frame"sv}, scenario.file.parent_path());
        step.frame = fields.integer("frame", 0, frames - 1).value_or(frame);
        if (step.frame < frame) {
            fields.refuse("frame", fmt::format("frame {} comes after frame {}; steps go in order", step.frame, frame));
        }
        frame = step.frame;
        if (step.kind == Kind::pulse) {
            const auto [last, first] = pulsed.try_emplace(step.subject, frame);
            if (held == frame) {
                fields.refuse("pulse", "a pulse must come before its frame's checks, which run the frame");
            } else if (!first && frame - std::exchange(last->second, frame) < 2) {
                fields.refuse("pulse", "a trigger fires when it turns true, so it needs a frame between two pulses");
            }
        }
        held = step.reads ? frame : held;
        scenario.steps.push_back(std::move(step));
    }
}

void read_invariants(const Fields& top, show::Source& source, Scenario& scenario) {
    for (const text::Member& member : top.list("invariants")) {
        const Fields fields(source, member.value, fmt::format("invariant {}", scenario.invariants.size() + 1));
        Step step = read_step(fields, std::array{"from"sv, "to"sv}, scenario.file.parent_path());
        if (!step.reads) {
            fields.refuse("", "an invariant can only check; an edit belongs in \"steps\"");
        }
        step.frame = fields.integer("from", 0, scenario.frames - 1).value_or(0);
        step.last_frame = fields.integer("to", step.frame, scenario.frames - 1).value_or(scenario.frames - 1);
        scenario.invariants.push_back(std::move(step));
    }
}

} // namespace

Scenario read_scenario(const std::filesystem::path& file) {
    const std::string content = read_file(file, limits::show_bytes, show::read_padding);
    show::Source source(content, file.native(), show::Origin::file);
    const Fields fields(source, show::check_json(source, limits::json_depth + 4), "");
    if (fields.has("nodes") && !fields.has("show")) {
        fields.refuse("", R"(this is a show; a scenario names one as its "show", and has "steps" that check it)");
    }
    fields.allow(std::array{"show"sv, "steps"sv, "invariants"sv, "frames"sv, "size"sv, "timeout"sv, "allow_errors"sv,
                            "trace"sv});

    Scenario scenario{.file = file};
    read_show(fields, source, scenario);
    if (fields.has("size")) {
        const auto sides = fields.integers("size", 2, 2, 1, limits::image_side);
        scenario.size = Size{sides[0], sides[1]};
    }
    scenario.timeout = fields.number("timeout", 0.1, 86400).value_or(scenario.timeout);
    for (const text::Member& node : fields.list("allow_errors")) {
        if (!text::is_string(node.value)) {
            fields.mistyped("allow_errors", "a list of nodes' names");
        }
        scenario.allowed_errors.push_back(text::unquote(node.value));
    }
    if (fields.json("trace").starts_with('"')) {
        scenario.trace = file.parent_path() / fields.string("trace").value_or("");
        if (scenario.trace.extension() != ".trace") { // An update must not write over a show.
            fields.mistyped("trace", "true, or the name of a .trace file");
        }
    }
    scenario.traced = !scenario.trace.empty() || fields.flag("trace");
    const auto frames = fields.integer("frames", 1, most_frames);
    read_steps(fields, source, frames.value_or(most_frames), scenario);
    if (!frames && scenario.steps.empty() && !fields.list("invariants").empty()) {
        fields.refuse("invariants", R"(with no steps, "frames" must say how many frames to check)");
    }
    scenario.frames = frames.value_or(scenario.steps.empty() ? 1 : scenario.steps.back().frame + 1);
    read_invariants(fields, source, scenario);

    bool checks = scenario.traced;
    for (const auto* steps : {&scenario.steps, &scenario.invariants}) {
        for (const Step& step : *steps) {
            checks |= step.refusal || !step.equals.empty() || (step.kind != Kind::command && step.kind != Kind::pulse);
            if (step.kind == Kind::error) {
                scenario.allowed_errors.push_back(step.subject);
            }
        }
    }
    if (!checks) {
        fields.refuse("", "the scenario checks nothing; expect a pin, a pixel, an image, an error or a reply");
    }
    return scenario;
}

} // namespace ghost::cli::scenario
