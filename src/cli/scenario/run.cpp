#include "cli/scenario/run.hpp"

#include "base/hash.hpp"
#include "cli/scenario/trace.hpp"
#include "cli/scenario/values.hpp"
#include "io/png.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace ghost::cli::scenario {
namespace {

using Kind = Step::Kind;

/// Unwinds a run whose outcome has its failure.
struct Stopped : std::exception {};

class Run {
public:
    Run(const Scenario& scenario, Host& host, References& references, Outcome& outcome)
        : scenario_(scenario), host_(host), references_(references), outcome_(outcome) {}

    void play() {
        open();
        const std::vector<Step>& steps = scenario_.steps;
        for (auto step = steps.begin(); step != steps.end();) {
            run_until(step->frame + (step->reads ? 1 : 0));
            if (!step->reads) {
                act(*step++);
                continue;
            }
            std::vector<const Step*> checks;
            for (; step != steps.end() && step->reads && step->frame == frame_; ++step) {
                checks.push_back(&*step);
            }
            check(checks);
        }
        run_until(scenario_.frames);
    }

    Trace trace;

    /// Records why the run could not go on.
    void abandon(std::string message) {
        frame_ = stepping_to_ ? std::clamp(host_.frames_run(), ran_, *stepping_to_ - 1) : frame_;
        record({std::move(message)});
    }

private:
    /// A reply, and its picture once a step has needed the pixels.
    struct Answer {
        std::future<engine::Reply> coming;
        engine::Reply reply;
        std::optional<io::Picture> picture;
    };

    void record(Failure failure) {
        failure.frame = frame_;
        if (step_ != nullptr) {
            failure.step = step_->name;
            failure.line = step_->line;
        }
        outcome_.failure = std::move(failure);
    }

    void require(std::optional<Failure> failure) {
        if (failure) {
            record(std::move(*failure));
            throw Stopped();
        }
    }

    /// A reply that is a refusal may be the first news of a crash.
    engine::Reply ask(std::string command, std::string arguments, std::string client = "scenario") {
        engine::Reply reply = host_.ask(std::move(command), std::move(arguments), std::move(client));
        if (!reply.error.empty()) {
            follow_events();
        }
        return reply;
    }

    Json demand(const std::string& command, std::string arguments, std::string client = "scenario") {
        const engine::Reply reply = ask(command, std::move(arguments), std::move(client));
        require(compare_reply({.command = command}, reply));
        return Json::parse(reply.json);
    }

    void open() {
        host_.set_timeout(scenario_.timeout);
        std::string arguments =
            fmt::format(R"({{"discard":true,"file":{},"text":)", to_text(scenario_.show_file.string()));
        show::json::write_string(arguments, scenario_.show_text);
        demand("show_open", arguments + "}");
        follow_events();
        // An error that the last show had too is no event.
        const Json status = demand("status", "{}");
        std::ranges::for_each(status["errors"], [this](const Json& error) { note_failure(error); });
        demand("physics_hashes", R"({"stop":true})");
        take_hashes();
    }

    /// Those of the frame that has just run.
    void take_hashes() {
        for (bool more = scenario_.traced; more;) {
            const Json page = demand("physics_hashes", "{}");
            for (const Json& run : page["runs"]) {
                TraceLine& line =
                    run["first"] == 0 ? trace.emplace_back(frame_, run["tick"], run["node"]) : trace.back();
                line.hashes += run["hashes"].get<std::string>();
            }
            more = page["more"];
        }
    }

    void note_failure(const Json& error) {
        const std::string node = error["node"];
        if (std::ranges::none_of(scenario_.allowed_errors,
                                 [&](const std::string& one) { return is_within(node, one); })) {
            failing_.emplace(node, error["message"]);
        }
    }

    /// Brings `failing_` up to date, and holds each frame that has run since the last call to what was failing on it.
    void follow_events() {
        for (const Json& event : host_.take_events()) {
            judge_frames(std::min(event["frame"].get<std::int64_t>() - 1, ran_));
            if (event["kind"] == "opened") {
                failing_.clear();
            } else if (event["kind"] == "node_recovered") {
                failing_.erase(event["node"]);
            } else if (event["kind"] == "node_failed" || event["kind"] == "node_quarantined") {
                note_failure(event);
            }
        }
        judge_frames(ran_);
    }

    void judge_frames(std::int64_t end) {
        if (judged_ < end) {
            refuse_errors(std::exchange(judged_, end));
        }
    }

    void refuse_errors(std::int64_t frame) {
        if (!failing_.empty()) {
            frame_ = frame;
            step_ = nullptr;
            const auto& [node, message] = *failing_.begin();
            require(Failure{node.empty() ? "the show" : "node " + to_text(node), "no error", message});
        }
    }

    /// Until so many frames have run, stopping only where there is something to do.
    void run_until(std::int64_t frames) {
        constexpr std::int64_t longest_stride = 1000; // A node in error is not left to run on for long.
        while (ran_ < frames) {
            step_ = nullptr;
            release_pulses(ran_);
            std::int64_t end = std::min(frames, ran_ + (pulses_.empty() && !scenario_.traced ? longest_stride : 1));
            for (const Step& invariant : scenario_.invariants) {
                end = invariant.last_frame < ran_ ? end : std::min(end, std::max(invariant.frame, ran_) + 1);
            }
            stepping_to_ = end;
            demand("clock_step", fmt::format(R"({{"frames":{}}})", end - ran_));
            stepping_to_.reset();
            outcome_.frames = ran_ = end;
            frame_ = end - 1;
            follow_events();
            take_hashes();

            std::vector<const Step*> checks;
            for (const Step& invariant : scenario_.invariants) {
                if (invariant.frame <= frame_ && frame_ <= invariant.last_frame) {
                    checks.push_back(&invariant);
                }
            }
            check(checks);
        }
    }

    /// Puts back the inputs that were pulsed on earlier frames, wires included.
    void release_pulses(std::int64_t frame) {
        for (; !pulses_.empty() && pulses_.back()->frame < frame; pulses_.pop_back()) {
            step_ = pulses_.back();
            demand("undo", "{}", "pulse");
            step_ = nullptr;
        }
    }

    void act(const Step& step) {
        release_pulses(step.frame);
        step_ = &step;
        frame_ = step.frame;
        if (step.kind != Kind::pulse) {
            require(compare_reply(step, ask(step.command, step.arguments)));
            outcome_.checks += step.refusal || !step.equals.empty() ? 1 : 0;
            return;
        }
        const Json path = Json::parse(step.arguments)["patch"][0]["path"];
        if (Json::parse(ask("show_get", to_text({{"path", path}})).json)["value"] == true) {
            require(Failure{to_text(step.subject) + " is true already, so it cannot be pulsed"});
        }
        demand(step.command, step.arguments, "pulse");
        pulses_.push_back(&step);
    }

    /// Asks for all that these need at once, and for each thing only once.
    void check(const std::vector<const Step*>& steps) {
        if (steps.empty()) {
            return;
        }
        std::map<std::pair<std::string, std::string>, Answer> answers;
        const auto answer_for = [&](const Step* step) -> Answer& { return answers[{step->command, step->arguments}]; };
        const auto send = [&](const std::function<bool(std::string_view)>& wanted) {
            for (const Step* step : steps) {
                if (wanted(step->command) && !answer_for(step).coming.valid()) {
                    answer_for(step).coming = host_.send(step->command, step->arguments);
                }
            }
        };
        const auto collect = [&] {
            for (const Step* step : steps) {
                if (Answer& answer = answer_for(step); answer.coming.valid()) {
                    step_ = step;
                    answer.reply = host_.wait(std::move(answer.coming));
                }
            }
        };
        // A screenshot redraws a held frame. Pins are read before that, and errors after, whichever thread is quicker.
        send([](std::string_view command) { return command != "screenshot" && command != "status"; });
        send([](std::string_view command) { return command == "screenshot"; });
        collect();
        send([](std::string_view command) { return command == "status"; });
        collect();
        follow_events();
        refuse_errors(frame_);
        for (const auto& [request, answer] : answers) {
            if (!answer.reply.png.empty()) {
                outcome_.screenshots_hash = hash(answer.reply.png, outcome_.screenshots_hash);
            }
        }
        for (const Step* step : steps) {
            step_ = step;
            require(compare_reply(*step, answer_for(step).reply));
            require(compare(*step, answer_for(step)));
            ++outcome_.checks;
        }
    }

    std::optional<Failure> compare(const Step& step, Answer& answer) {
        switch (step.kind) {
        case Kind::pin:
            return compare_elements(step, all_elements(step, answer.reply), "pin " + to_text(step.subject));
        case Kind::pixel:
            if (!answer.picture) {
                answer.picture = io::decode_png(answer.reply.png, "the screenshot");
            }
            return compare_pixel(step, *answer.picture);
        case Kind::image:
            return references_.compare(step, answer.reply.png, outcome_);
        case Kind::error:
        case Kind::no_error:
            return compare_error(step, Json::parse(answer.reply.json));
        default:
            return std::nullopt;
        }
    }

    Json all_elements(const Step& step, const engine::Reply& first) {
        Json page = Json::parse(first.json);
        Json elements = std::move(page["value"]);
        while (page.contains("next_offset")) {
            page = demand("pin_get", to_text({{"pin", step.subject}, {"offset", page["next_offset"]}}));
            elements.insert(elements.end(), page["value"].begin(), page["value"].end());
        }
        return elements;
    }

    std::optional<Failure> compare_error(const Step& step, const Json& status) {
        std::string found;
        for (const Json& error : status["errors"]) {
            if (is_within(error["node"].get<std::string>(), step.subject)) {
                found += (found.empty() ? "" : "\n") + error["message"].get<std::string>();
            }
        }
        const std::string node = "node " + to_text(step.subject);
        if (found.empty() && status["error_count"] != status["errors"].size()) {
            return Failure{node + ": too many nodes are in error to tell whether it is"};
        }
        // A mistyped name has no error either. Any node with an output is either read or said to be an image.
        if (found.empty() && known_.insert(&step).second) {
            const std::string refusal = ask("pin_get", to_text({{"pin", step.subject}, {"limit", 1}})).error;
            if (!refusal.empty() && !refusal.contains("is of type")) {
                return Failure{refusal};
            }
        }
        if (step.kind == Kind::no_error ? found.empty() : !found.empty() && found.contains(step.contains)) {
            return std::nullopt;
        }
        const std::string error = step.contains.empty() ? "an error" : "an error with " + to_text(step.contains);
        return Failure{node, step.kind == Kind::error ? error : "no error", found.empty() ? "none" : found};
    }

    const Scenario& scenario_;
    Host& host_;
    References& references_;
    Outcome& outcome_;
    std::int64_t ran_ = 0;
    std::int64_t judged_ = 0; ///< So many frames are known to have had no node in error.
    std::optional<std::int64_t> stepping_to_;
    std::int64_t frame_ = 0; ///< With `step_`, what a failure would be put down to.
    const Step* step_ = nullptr;
    std::vector<const Step*> pulses_;
    std::set<const Step*> known_;                ///< Their nodes exist.
    std::map<std::string, std::string> failing_; ///< Messages by node, without those that are allowed to fail.
};

/// Returns whether the host is fit for another.
bool play(Run& run) {
    try {
        run.play();
    } catch (const Stopped&) {
        return true;
    } catch (const std::exception& error) {
        run.abandon(error.what());
        return false;
    }
    return true;
}

} // namespace

bool run_scenario(const Scenario& scenario, Host& host, References& references, Outcome& outcome) {
    Run run(scenario, host, references, outcome);
    bool fit = play(run);
    if (outcome.failure || !scenario.traced) {
        return fit;
    }
    if (run.trace.empty()) {
        outcome.failure = {.message = "there is nothing to trace: no physics body had a tick", .frame = 0};
    } else if (!scenario.trace.empty()) {
        outcome.failure = compare_trace(scenario.trace, run.trace, references.updates(), outcome);
    } else {
        Outcome second{outcome.file};
        Run again(scenario, host, references, second);
        fit = play(again);
        outcome.failure = second.failure ? second.failure : compare_traces(run.trace, again.trace, "the first run");
    }
    outcome.checks += outcome.failure ? 0 : 1;
    return fit;
}

} // namespace ghost::cli::scenario
