#include "engine/checker.hpp"

#include "engine/literal_edits.hpp"
#include "graph/link.hpp"
#include "nodes/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::engine {

using Kind = show::Problem::Kind;

namespace {

/// The hint at the end of a message depends on the other names in the show.
std::string identity(const show::Problem& problem) {
    return fmt::format("{}\n{}\n{}", problem.node, problem.pin,
                       problem.message.substr(0, problem.message.find("; did you mean")));
}

/// The nodes that both netlists have, and that have another file in the second.
std::set<std::uint64_t> redeclared(const graph::Netlist& before, const graph::Netlist& after) {
    std::set<std::uint64_t> changed;
    if (before.declared && after.declared) {
        std::map<std::uint64_t, std::string_view> files;
        std::ranges::for_each(before.declared->nodes, [&](const auto& node) { files.emplace(node.key, node.file); });
        for (const graph::DeclaredNode& node : after.declared->nodes) {
            if (const auto old = files.find(node.key); old != files.end() && old->second != node.file) {
                changed.insert(node.key);
            }
        }
    }
    return changed;
}

} // namespace

Checker::Checker(const show::Document& document, graph::Library library) : library_(std::move(library)) {
    link(document, Refuse::nothing);
}

void Checker::follow(const show::Document& document) { link(document, Refuse::errors); }

void Checker::follow(const show::Document& document, const show::Change& change, bool undoing) {
    const auto edits = literal_edits(netlist_, document, change);
    if (!edits || rereading()) {
        link(document, undoing ? Refuse::unseen_errors : Refuse::errors);
        return;
    }
    for (const graph::LiteralEdit& edit : *edits) {
        netlist_.apply(edit);
        const bool is_text = netlist_.values[edit.value].type == graph::Type::string;
        version_ +=
            is_text && std::ranges::contains(netlist_.files, edit.value, &graph::Netlist::FileUse::value) ? 1 : 0;
    }
}

void Checker::declare(const show::Document& document, std::string_view packed) {
    library_.declarations().unpack(packed);
    if (library_.declarations().outdate(netlist_.declared.get())) {
        link(document, Refuse::nothing);
    }
}

void Checker::refuse_new(std::span<const show::Problem> problems, Refuse refuse, bool at_stake) const {
    std::set<std::string> known = refuse == Refuse::unseen_errors ? seen_errors_ : std::set<std::string>();
    for (const show::Problem& problem : netlist_.problems) {
        known.insert(identity(problem));
    }
    constexpr int most_listed = 20;
    std::string text;
    int added = 0;
    for (const show::Problem& problem : problems) {
        const bool counts =
            problem.kind == Kind::error ? refuse != Refuse::nothing : problem.kind == Kind::file_error && at_stake;
        if (counts && !known.contains(identity(problem)) && ++added <= most_listed) {
            text += (text.empty() ? "" : "\n") + problem.text();
        }
    }
    if (added != 0) {
        fail("{}{}", text, added > most_listed ? fmt::format("\nand {} more", added - most_listed) : "");
    }
}

void Checker::link(const show::Document& document, Refuse refuse) {
    graph::Library library = library_;
    bool at_stake = false; // A file that could not be read at all has nothing to lose.
    for (const std::filesystem::path& file : rereading_) {
        at_stake = at_stake || library.open(file).has_value();
        library.forget(file);
    }
    refuse = rereading() && !at_stake ? Refuse::nothing : refuse;
    graph::Netlist netlist = graph::link(document, nodes::registry(), library);
    try {
        refuse_new(netlist.problems, refuse, at_stake);
    } catch (const Error&) {
        // What was set for a node's old file may not fit its new one, and is no reason to refuse that.
        std::set<std::uint64_t> changed = redeclared(netlist_, netlist);
        if (changed.empty()) {
            throw;
        }
        graph::Library lenient = library;
        lenient.declarations().overlook(std::move(changed));
        refuse_new(graph::link(document, nodes::registry(), lenient).problems, refuse, at_stake);
    }
    for (const show::Problem& problem : netlist.problems) {
        if (problem.kind == Kind::error) {
            seen_errors_.insert(identity(problem));
        }
    }
    netlist.index_paths();
    library.prune();
    netlist_ = std::move(netlist);
    library_ = std::move(library);
    rereading_.clear();
    ++version_;
}

} // namespace ghost::engine
