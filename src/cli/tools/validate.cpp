#include "cli/commands.hpp"
#include "cli/tools/heap.hpp"
#include "cli/tools/survey.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli {
namespace {

using namespace tools;

[[noreturn]] void conclude(const Arguments& arguments, std::size_t nodes, const Findings& findings) {
    const bool valid = findings.errors.count == 0;
    if (arguments.json) {
        Json reply{{"valid", valid}, {"nodes", nodes}};
        reply.update(findings.json());
        finish(to_text(reply) + '\n', valid ? 0 : 1);
    }
    fmt::print(stderr, "{}", findings.text());
    const std::string warnings = findings.warnings.count == 0 ? "" : ", " + counted(findings.warnings.count, "warning");
    finish(valid ? fmt::format("{}: {}, no errors{}\n", arguments.show, counted(nodes, "node"), warnings) : "",
           valid ? 0 : 1);
}

} // namespace

int validate(const Arguments& arguments) {
    prepare_heap({arguments.show});
    Findings findings;
    try {
        const Survey survey(arguments.show);
        conclude(arguments, survey.document.size(), survey.findings());
    } catch (const show::Unreadable& error) {
        findings.add(error.problem());
    }
    conclude(arguments, 0, findings);
}

} // namespace ghost::cli
