#include "base/json.hpp"
#include "cli/commands.hpp"
#include "graph/link.hpp"
#include "nodes/registry.hpp"

#include <nlohmann/json.hpp>

namespace ghost::cli {

int validate(const Arguments& arguments) {
    std::vector<show::Problem> problems;
    std::size_t node_count = 0;
    try {
        const show::Document document = show::Document::read(arguments.show);
        graph::Library library;
        problems = graph::link(document, nodes::registry(), library).problems;
        node_count = document.size();
    } catch (const show::Unreadable& error) {
        problems = {error.problem()};
    }
    Json reply{{"valid", true}, {"nodes", node_count}, {"errors", Json::array()}, {"warnings", Json::array()}};
    for (const show::Problem& problem : problems) {
        const bool warning = problem.kind == show::Problem::Kind::warning;
        reply["valid"] = reply["valid"] && warning;
        reply[warning ? "warnings" : "errors"].push_back({{"file", problem.file},
                                                          {"line", problem.line},
                                                          {"column", problem.column},
                                                          {"node", problem.node},
                                                          {"pin", problem.pin},
                                                          {"message", problem.message}});
        if (!arguments.json) {
            fmt::println(stderr, "{}: {}", warning ? "warning" : "error", problem.text());
        }
    }
    if (arguments.json) {
        fmt::println("{}", to_text(reply));
    } else if (reply["valid"]) {
        fmt::println("{}: {} nodes, no errors", arguments.show, node_count);
    }
    return reply["valid"] ? 0 : 1;
}

} // namespace ghost::cli
