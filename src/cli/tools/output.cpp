#include "cli/tools/output.hpp"

#include "base/error.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli::tools {
namespace {

Json to_json(const std::vector<show::Problem>& problems) {
    Json list = Json::array();
    for (const show::Problem& problem : problems) {
        list.push_back({{"file", problem.file},
                        {"line", problem.line},
                        {"column", problem.column},
                        {"node", problem.node},
                        {"pin", problem.pin},
                        {"message", problem.message}});
    }
    return list;
}

} // namespace

void finish(std::string_view output, int code) {
    fmt::print("{}", output);
    if (std::fflush(stdout) != 0) {
        fail_errno("cannot write to standard output");
    }
    std::quick_exit(code);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string and_the_rest(std::size_t count, std::string_view noun) {
    return count <= most_listed ? ""
                                : fmt::format("  and {}\n", counted(count - most_listed, fmt::format("more {}", noun)));
}

void Findings::add(show::Problem problem) {
    Level& level = problem.kind == show::Problem::Kind::warning ? warnings : errors;
    if (++level.count <= most_listed) {
        level.listed.push_back(std::move(problem));
    }
}

std::string Findings::text() const {
    std::string out;
    for (const show::Problem& problem : errors.listed) {
        out += fmt::format("error: {}\n", problem.text());
    }
    out += and_the_rest(errors.count, "error");
    for (const show::Problem& problem : warnings.listed) {
        out += problem.text() + '\n'; // It calls itself a warning.
    }
    return out + and_the_rest(warnings.count, "warning");
}

Json Findings::json() const {
    return {{"errors", to_json(errors.listed)},
            {"warnings", to_json(warnings.listed)},
            {"error_count", errors.count},
            {"warning_count", warnings.count}};
}

} // namespace ghost::cli::tools
