#include "engine/quarantine.hpp"

#include "show/json_text.hpp"

#include <algorithm>

namespace ghost::engine {
namespace {

namespace text = show::json;

/// The node that a JSON Pointer lies in: "" if it holds them all, and nothing if it is a setting.
std::optional<std::string> node_at(std::string_view pointer) {
    constexpr std::string_view nodes = "/nodes/";
    if (!pointer.starts_with(nodes)) {
        return pointer.empty() || pointer == "/nodes" ? std::optional<std::string>("") : std::nullopt;
    }
    std::string name;
    for (std::size_t at = nodes.size(); at < pointer.size() && pointer[at] != '/'; ++at) {
        name += pointer[at] != '~' ? pointer[at] : (pointer.at(++at) == '0' ? '~' : '/');
    }
    return name;
}

} // namespace

const Quarantine::Case* Quarantine::add(const graph::Netlist& netlist, std::uint64_t key, std::string_view reason) {
    const auto node = std::ranges::find(netlist.nodes, key, &graph::Netlist::Node::key);
    if (key == 0 || node == netlist.nodes.end() || cases_.contains(key)) {
        return nullptr;
    }
    return &(cases_[key] = {std::string(netlist.path(node->entry)), std::string(reason)});
}

std::vector<std::string> Quarantine::release(std::string_view node) {
    std::vector<std::string> released;
    std::erase_if(cases_, [&](const auto& entry) {
        const std::string& name = entry.second.node;
        const bool meant = node.empty() || name == node || (name.starts_with(node) && name[node.size()] == '/');
        released.resize(released.size() + (meant ? 1 : 0), name);
        return meant;
    });
    return released;
}

std::vector<std::string> Quarantine::release_edited(std::string_view patch) {
    std::vector<std::string> released;
    for (const text::Member& operation : text::members(cases_.empty() ? "[]" : patch.substr(0, patch.rfind(']') + 1))) {
        const auto members = text::members(operation.value);
        const std::string verb = text::unquote(text::find(members, "op"));
        for (const char* member : {"path", "from"}) {
            const bool changed = member == std::string_view("path") ? verb != "test" : verb == "move";
            if (const auto node = changed ? node_at(text::unquote(text::find(members, member))) : std::nullopt) {
                released.append_range(release(*node));
            }
        }
    }
    return released;
}

std::vector<std::string> Quarantine::release_users(const graph::Netlist& netlist, std::string_view file) {
    std::vector<std::string> released;
    for (const graph::Netlist::FileUse& use : netlist.files) {
        const graph::View paths = netlist.literal(use.value);
        for (std::size_t index = 0; !cases_.empty() && index < paths.count; ++index) {
            if (paths.string(index) == file) {
                released.append_range(release(netlist.path(use.entry)));
            }
        }
    }
    return released;
}

} // namespace ghost::engine
