#include "cli/scenario/outcome.hpp"

#include "base/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::cli::scenario {
namespace {

std::ptrdiff_t count(std::span<const Outcome> outcomes, std::string_view result) {
    return std::ranges::count(outcomes, result, &Outcome::result);
}

/// `a.scenario.json:7: step 2, frame 30: pin "fade": expected 1, got 0.5`
std::string describe(const std::filesystem::path& file, const Failure& failure) {
    std::string text;
    if (failure.frame) { // The other messages say where they are from.
        text = fmt::format("{}{}: {}{}frame {}: ", file.string(),
                           failure.line == 0 ? "" : fmt::format(":{}", failure.line), failure.step,
                           failure.step.empty() ? "" : ", ", *failure.frame);
    }
    text += failure.message;
    if (!failure.expected.empty()) {
        text += fmt::format(": expected {}, got {}", failure.expected, failure.actual);
    }
    for (const std::string& picture : failure.pictures) {
        text += "\n  see " + picture;
    }
    return text;
}

/// For an attribute or an element. What XML cannot hold in any spelling becomes U+FFFD.
std::string escape(std::string_view raw) {
    const std::string text = Json::parse(to_text(raw)); // Now it is UTF-8.
    std::string escaped;
    for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
        if (std::string_view("<>&\"'\t\n\r").contains(rest[0])) {
            escaped += fmt::format("&#{};", static_cast<int>(rest[0]));
        } else if (static_cast<unsigned char>(rest[0]) < ' ') {
            escaped += "\uFFFD";
        } else if (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")) {
            escaped += "\uFFFD";
            rest.remove_prefix(2);
        } else {
            escaped += rest[0];
        }
    }
    return escaped;
}

} // namespace

std::string Outcome::text() const {
    std::string text = fmt::format("{:<6} {}", result(), file.string());
    text += failure ? "\n  " + describe(file, *failure)
                    : fmt::format(" ({} frames, {} checks, {:.2f} s)", frames, checks, seconds);
    for (const std::string& reference : updated) {
        text += "\n  wrote " + reference;
    }
    return text;
}

std::string summary(std::span<const Outcome> outcomes, double seconds) {
    return fmt::format("{} passed, {} failed, {} could not run, in {:.2f} s", count(outcomes, "passed"),
                       count(outcomes, "failed"), count(outcomes, "error"), seconds);
}

std::string json_report(std::span<const Outcome> outcomes, double seconds) {
    Json scenarios = Json::array();
    for (const Outcome& outcome : outcomes) {
        Json json{{"file", outcome.file.string()},
                  {"result", outcome.result()},
                  {"frames", outcome.frames},
                  {"checks", outcome.checks},
                  {"screenshots_hash", fmt::format("{:016x}", outcome.screenshots_hash)},
                  {"updated", outcome.updated},
                  {"seconds", outcome.seconds}};
        if (const auto& failure = outcome.failure) {
            json["failure"] = {{"step", failure->step},
                               {"line", failure->line},
                               {"frame", failure->frame ? Json(*failure->frame) : Json()},
                               {"message", failure->message},
                               {"expected", failure->expected},
                               {"actual", failure->actual},
                               {"pictures", failure->pictures}};
        }
        scenarios.push_back(std::move(json));
    }
    return to_text({{"passed", count(outcomes, "passed")},
                    {"failed", count(outcomes, "failed")},
                    {"errors", count(outcomes, "error")},
                    {"seconds", seconds},
                    {"scenarios", std::move(scenarios)}});
}

std::string junit_report(std::span<const Outcome> outcomes, double seconds) {
    const std::string totals =
        fmt::format(R"(name="ghostlight" tests="{}" failures="{}" errors="{}" time="{:.3f}")", outcomes.size(),
                    count(outcomes, "failed"), count(outcomes, "error"), seconds);
    std::string xml =
        fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", totals);
    for (const Outcome& outcome : outcomes) {
        xml += fmt::format(R"(    <testcase classname="scenario" name="{0}" file="{0}" time="{1:.3f}")",
                           escape(outcome.file.native()), outcome.seconds);
        xml += outcome.failure ? fmt::format(">\n      <{0} message=\"{1}\">{1}</{0}>\n    </testcase>\n",
                                             outcome.failure->frame ? "failure" : "error",
                                             escape(describe(outcome.file, *outcome.failure)))
                               : "/>\n";
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

} // namespace ghost::cli::scenario
