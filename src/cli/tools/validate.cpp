#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/tools/heap.hpp"
#include "cli/tools/survey.hpp"
#include "engine/outputs/outputs.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli {
namespace {

using namespace tools;

[[noreturn]] void conclude(const Arguments& arguments, std::size_t nodes, const Findings& findings,
                           const std::optional<output::Venue>& venue = {}) {
    const bool valid = findings.errors.count == 0;
    if (arguments.json) {
        Json reply{{"valid", valid}, {"nodes", nodes}};
        if (venue) {
            reply.update({{"outputs", venue->outputs.size()}, {"fixtures", venue->fixtures.size()}});
        }
        reply.update(findings.json());
        finish(to_text(reply) + '\n', valid ? 0 : 1);
    }
    fmt::print(stderr, "{}", findings.text());
    const std::string warnings = findings.warnings.count == 0 ? "" : ", " + counted(findings.warnings.count, "warning");
    std::string contents = venue && arguments.venue.empty() ? "" : counted(nodes, "node") + ", ";
    if (venue) {
        contents += counted(venue->outputs.size(), "output") + ", " + counted(venue->fixtures.size(), "fixture") + ", ";
    }
    finish(valid ? fmt::format("{}: {}no errors{}\n", arguments.show, contents, warnings) : "", valid ? 0 : 1);
}

/// Nothing if it is wrong.
std::optional<output::Venue> check_venue(const std::string& file, Findings& findings) try {
    return output::read_venue(file);
} catch (const show::Unreadable& error) {
    findings.add(error.problem());
    return std::nullopt;
} catch (const Error& error) {
    findings.add({.kind = show::Problem::Kind::file_error, .file = file, .message = error.what()});
    return std::nullopt;
}

bool is_venue(const std::string& file) try {
    return output::looks_like_venue(read_file(file, output::most::file_bytes));
} catch (const Error&) {
    return false;
}

} // namespace

int validate(const Arguments& arguments) {
    prepare_heap({arguments.show});
    Findings findings;
    try {
        const auto venue = arguments.venue.empty() ? std::nullopt : check_venue(arguments.venue, findings);
        Survey survey(arguments.show, venue ? venue->sources() : std::vector<std::string>());
        const Findings of_venue = std::exchange(findings, survey.findings());
        std::ranges::for_each(of_venue.errors.listed, [&](const show::Problem& problem) { findings.add(problem); });
        if (venue) {
            survey.netlist.index_paths();
            for (std::string& message : engine::missing_sources(*venue, survey.netlist)) {
                findings.add({.file = arguments.venue, .message = std::move(message)});
            }
        }
        conclude(arguments, survey.document.size(), findings, venue);
    } catch (const show::Unreadable& error) {
        if (arguments.venue.empty() && is_venue(arguments.show)) {
            const auto venue = check_venue(arguments.show, findings);
            conclude(arguments, 0, findings, venue);
        }
        findings.add(error.problem());
    }
    conclude(arguments, 0, findings);
}

} // namespace ghost::cli
