#include "cli/tools/survey.hpp"

#include "graph/link.hpp"
#include "graph/subpatch.hpp"
#include "nodes/perform/perform.hpp"
#include "nodes/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <ranges>

namespace ghost::cli::tools {
namespace {

using show::Problem;

Problem warning(const show::Document& document, std::size_t node, std::string message) {
    return {.kind = Problem::Kind::warning,
            .file = document.file(),
            .line = document.node(node).line,
            .node = std::string(document.node(node).name),
            .message = std::move(message)};
}

/// The nodes whose values leave the file.
std::vector<std::size_t> outputs_of(const show::Document& document, std::vector<std::string> shown) {
    std::vector<std::size_t> outputs;
    shown.push_back(document.settings().output);
    for (const std::string& source : shown) {
        if (const auto node = source_node(document, source)) {
            outputs.push_back(*node);
        }
    }
    const bool is_show = !outputs.empty();
    for (std::size_t node = 0; node < document.size(); ++node) {
        // A joint, a collider or the world's settings act on bodies that no wire leads to, and the last three act
        // outside.
        if (const std::string_view type = document.node(node).type;
            type == graph::subpatch::output ||
            (is_show && (type == "physics.joint" || type == "physics.collider" || type == "physics.world" ||
                         type == "audio.output" || type == "video.record" || type == "output.master"))) {
            outputs.push_back(node);
        }
    }
    return outputs;
}

/// One warning for each dead branch, at its end.
std::vector<Problem> unused_nodes(const show::Document& document, const std::vector<std::string>& shown) {
    const std::vector<std::size_t> outputs = outputs_of(document, shown);
    if (outputs.empty()) {
        return {};
    }
    const Wiring upstream(document.size(), wires_of(document), Wiring::Way::upstream);
    const auto take = [&](std::size_t node, std::vector<bool>& marks) {
        marks[node] = true;
        return upstream.mark_from(node, marks);
    };
    std::vector<bool> told(document.size());
    std::ranges::for_each(outputs, [&](std::size_t node) { take(node, told); });
    // No start feeds an earlier one, so the ends are the starts that feed no later one. That also gives one end to a
    // branch that finishes in a cycle.
    std::vector<bool> reached = told;
    std::vector<std::size_t> starts;
    for (std::size_t node = document.size(); node-- > 0;) {
        if (!reached[node]) {
            take(node, reached);
            starts.push_back(node);
        }
    }
    std::vector<Problem> problems;
    for (const std::size_t node : std::views::reverse(starts)) {
        if (!told[node]) {
            const std::size_t behind = take(node, told);
            problems.push_back(
                warning(document, node,
                        fmt::format("unused: it does not feed the output{}",
                                    behind == 0 ? "" : fmt::format(", nor {} behind it", counted(behind, "node")))));
        }
    }
    return problems;
}

std::vector<Problem> missing_output(const Survey& survey) {
    if (!survey.document.settings().output.empty() || !survey.outline->scopes[0].unit->outputs.empty()) {
        return {};
    }
    for (std::size_t node = survey.document.size(); node-- > 0;) {
        const std::uint32_t value = survey.netlist.entries[node].first_value;
        if (value != graph::none && survey.netlist.values[value].type == graph::Type::image) {
            return {warning(survey.document, node, R"(it makes an image, but the show has no "output" to show it)")};
        }
    }
    return {};
}

/// The linker also finds a missing subpatch, but does not look for the nearest name.
void add_unreadable(const std::vector<Problem>& unreadable, std::vector<Problem>& problems) {
    std::set<std::pair<std::string_view, std::string_view>> pins;
    std::ranges::for_each(unreadable, [&](const Problem& problem) { pins.emplace(problem.node, problem.pin); });
    std::erase_if(problems, [&](const Problem& problem) {
        return problem.kind == Problem::Kind::file_error && pins.contains({problem.node, problem.pin});
    });
    problems.append_range(unreadable);
}

} // namespace

Survey::Survey(const std::filesystem::path& file, const std::vector<std::string>& shown)
    : document(show::Document::read(file)) {
    auto unused = std::async(std::launch::async, unused_nodes, document, shown);
    outline = std::make_unique<graph::Outline>(document, nodes::registry(), library);
    named = find_files(*outline, library.declarations());
    netlist = graph::link(*outline, nodes::registry());
    problems = std::move(netlist.problems);
    add_unreadable(unreadable_files(*outline, named), problems);
    nodes::perform::proofread(netlist, [this](std::uint32_t entry, std::string message) {
        problems.push_back({.file = document.file(),
                            .line = entry < document.size() ? document.node(entry).line : 0,
                            .node = std::string(netlist.path(entry)),
                            .message = std::move(message)});
    });
    problems.append_range(unused.get());
    for (const auto& [path, subpatch] : library.files()) {
        problems.append_range(subpatch.content ? unused_nodes(*subpatch.content, {}) : std::vector<Problem>());
    }
    problems.append_range(missing_output(*this));
    std::ranges::stable_sort(problems, {}, [](const Problem& problem) { return std::tie(problem.file, problem.line); });
}

Findings Survey::findings() const {
    Findings findings;
    std::ranges::for_each(problems, [&](const Problem& problem) { findings.add(problem); });
    return findings;
}

} // namespace ghost::cli::tools
