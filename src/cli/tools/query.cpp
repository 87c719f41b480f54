#include "base/files.hpp"
#include "base/nearest.hpp"
#include "cli/commands.hpp"
#include "cli/tools/heap.hpp"
#include "cli/tools/named_files.hpp"
#include "cli/tools/output.hpp"
#include "nodes/registry.hpp"
#include "show/json_text.hpp"
#include "show/patch.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <clocale>

namespace ghost::cli {
namespace {

using namespace tools;
using Marks = std::vector<bool>;

/// A text also matches itself, so a name with brackets in it needs no escapes.
bool matches(const std::optional<std::string>& glob, std::string_view text) {
    return !glob || *glob == text || fnmatch(glob->c_str(), std::string(text).c_str(), 0) == 0;
}

Marks reached_from(const show::Document& document, std::string_view name, Wiring::Way way) {
    const auto start = document.find(name);
    if (!start) {
        Nearest nearest(name);
        for (std::size_t node = 0; node < document.size(); ++node) {
            nearest.offer(document.node(node).name);
        }
        fail("{} has no node \"{}\"{}", document.file().string(), name, nearest.hint());
    }
    Marks marks(document.size());
    Wiring(document.size(), wires_of(document), way).mark_from(*start, marks);
    return marks;
}

/// The nodes that name such a file or are handed its path, and the subpatch nodes that contain one.
Marks users_of(const show::Document& document, const std::string& wanted) {
    graph::Library library(graph::Declarations::Rule::reading);
    const graph::Outline outline(document, nodes::registry(), library);
    const NamedFiles named = find_files(outline, library.declarations());
    const Wiring carried(outline.items.size(), named.carried, Wiring::Way::downstream);
    const std::set meant{real_path(wanted), real_path(document.file().parent_path() / wanted)};
    Marks marks(outline.items.size());
    const auto is_meant = [&](std::uint32_t index) {
        return meant.contains(named.files[index].real) || matches(wanted, named.files[index].path.filename().native());
    };
    for (const Mention& mention : named.mentions) {
        if (mention.spot.source != nullptr && !marks[mention.spot.item] &&
            (is_meant(mention.file) || matches(wanted, *mention.text) ||
             std::ranges::any_of(mention.needs, is_meant, &Need::file))) {
            marks[mention.spot.item] = true;
            carried.mark_from(mention.spot.item, marks);
        }
    }
    for (std::size_t item = marks.size(); item-- > document.size();) { // An owner comes before what it contains.
        if (marks[item]) {
            marks[outline.scopes[outline.items[item].scope].owner] = true;
        }
    }
    return marks;
}

std::vector<const show::Node*> select(const show::Document& document, const Arguments& arguments) {
    const Marks all(document.size(), true);
    const Marks feeding = arguments.feeds ? reached_from(document, *arguments.feeds, Wiring::Way::upstream) : all;
    const Marks fed = arguments.fed_by ? reached_from(document, *arguments.fed_by, Wiring::Way::downstream) : all;
    const Marks users = arguments.file_used ? users_of(document, *arguments.file_used) : all;
    std::vector<const show::Node*> chosen;
    for (std::size_t index = 0; index < document.size(); ++index) {
        const show::Node& node = document.node(index);
        if (feeding[index] && fed[index] && users[index] && matches(arguments.type_glob, node.type) &&
            matches(arguments.name_glob, node.name)) {
            chosen.push_back(&node);
        }
    }
    return chosen;
}

std::string as_json(const std::vector<const show::Node*>& nodes) {
    std::string out = fmt::format(R"({{"count":{},"nodes":[)", nodes.size());
    out.reserve(nodes.size() * 80);
    for (const show::Node* node : nodes) {
        show::json::write_string(out += node == nodes[0] ? R"({"name":)" : R"(,{"name":)", node->name);
        show::json::write_string(out += R"(,"type":)", node->type);
        out.append(R"(,"line":)").append(fmt::format_int(node->line).c_str()) += '}';
    }
    out += "]}\n";
    return out;
}

std::string as_text(const std::vector<const show::Node*>& nodes) {
    std::string out;
    for (const show::Node* node : nodes) {
        out.append(node->name).append("\t").append(node->type) += '\n';
    }
    return out;
}

} // namespace

int query(const Arguments& arguments) {
    prepare_heap({arguments.show});
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started
    std::setlocale(LC_CTYPE, "C.UTF-8"); // So that a glob's ? is one character, and not one byte.
    const show::Document document = show::Document::read(arguments.show);
    if (arguments.pointer) {
        const std::string value = show::value_at(document, *arguments.pointer);
        finish(arguments.json ? fmt::format("{{\"value\":{}}}\n", value) : value + '\n');
    }
    const auto nodes = select(document, arguments);
    finish(arguments.json ? as_json(nodes) : as_text(nodes));
}

} // namespace ghost::cli
