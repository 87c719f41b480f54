#include "show/editor.hpp"

#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "show/json_text.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::show {
namespace {

using Kind = Operation::Kind;
using Path = std::span<const std::string>;

/// The fingerprint of a key that is not there.
constexpr std::string_view absent = "absent";

/// That of a gap between elements is the length of their list.
std::string gap_fingerprint(Draft& list) { return "length " + std::to_string(list.length()); }

Path outer(Path path) { return path.first(path.size() - 1); }

std::string spell(Path path) { return std::ranges::fold_left(path, std::string(), path_to); }

bool is_inputs(Path path) { return path.size() == 3 && path[0] == "nodes" && path[2] == "inputs"; }

[[noreturn]] void fail_no_node(const NodeTable& nodes, std::string_view name) {
    Nearest nearest(name);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        nearest.offer(nodes[index].node.name);
    }
    fail(R"(there is no node "{}"{})", name, nearest.hint());
}

} // namespace

std::size_t index_of(const NodeTable& nodes, std::string_view name) {
    if (const auto index = nodes.find(name)) {
        return *index;
    }
    fail_no_node(nodes, name);
}

void Editor::run(const Operation& operation, std::size_t number, bool guarded) {
    number_ = number;
    const Pointer path = read_pointer(operation.path);
    if (operation.kind == Kind::add || operation.has_from()) {
        provide_inputs(path);
    }
    if (guarded && !still_needed(operation, path)) {
        return;
    }
    switch (operation.kind) {
    case Kind::add:
        add(path, operation.value, operation.before);
        break;
    case Kind::remove:
        remove(path);
        break;
    case Kind::replace:
        replace(path, operation.value);
        break;
    case Kind::move:
    case Kind::copy:
        transfer(operation, path);
        break;
    case Kind::test:
        if (const std::string found = at(path).text(); !json::equal(found, operation.value)) {
            fail("the value is {}, not {}", json::excerpt(found), json::excerpt(operation.value));
        }
        return;
    }
    done_.emplace_back(operation).expect.clear();
}

void Editor::roll_back(NodeTable& nodes) {
    for (auto& [index, entry] : std::views::reverse(moves_)) {
        if (entry) {
            nodes.insert(index, std::move(*entry));
        } else {
            nodes.erase(index);
        }
    }
    for (auto& [name, node] : touched_) {
        if (node.before) {
            nodes.exchange(index_of(nodes, name), std::move(*node.before));
        }
    }
}

Editor::Touched& Editor::touch(const std::string& name) {
    const auto [node, first] = touched_.try_emplace(name);
    if (const auto index = first ? nodes_.find(name) : std::nullopt) {
        node->second = {.before = nodes_[*index], .draft = Draft(nodes_[*index].text)};
    }
    return node->second;
}

Draft& Editor::at(Path path) {
    Touched& part = in_table(path) ? touch(path[1]) : root_;
    if (!part.draft) {
        fail_no_node(nodes_, path[1]);
    }
    return part.draft->at(path.subspan(in_table(path) ? 2 : 0));
}

/// Null for the root and for a node of the table, which are in no draft.
Draft* Editor::parent(Path path) { return path.empty() || is_node(path) ? nullptr : &at(outer(path)); }

/// What an "add" would overwrite, if anything.
Draft* Editor::member(Path path) {
    if (Draft* holder = parent(path)) {
        return holder->member(path.back());
    }
    return path.empty() || nodes_.find(path[1]) ? &at(path) : nullptr;
}

void Editor::written(Path path) { (in_table(path) ? touch(path[1]) : root_).writer = number_; }

/// Checks that an inverse finds what it left.
bool Editor::still_needed(const Operation& operation, Path path) {
    std::string found;
    if (Draft* holder = parent(path); operation.kind == Kind::add && holder != nullptr && holder->is_array()) {
        found = gap_fingerprint(*holder);
    } else {
        found = operation.kind == Kind::add && member(path) == nullptr ? absent : fingerprint(at(path).text());
    }
    if (found == operation.expect) {
        return true;
    }
    // An empty "inputs" that came or went with one client's pin is no conflict with another client's pins.
    if (is_inputs(path) &&
        (operation.kind == Kind::add ? operation.value == "{}"
                                     : operation.kind == Kind::remove && operation.expect == fingerprint("{}"))) {
        return false;
    }
    fail("something else has changed it since");
}

/// A pin can be set on a node that has no "inputs" yet.
void Editor::provide_inputs(Path path) {
    if (path.size() == 4 && is_inputs(outer(path)) && at(path.first(2)).is_object() && member(outer(path)) == nullptr) {
        add(outer(path), "{}", std::nullopt);
        done_.push_back({.kind = Kind::add, .path = spell(outer(path)), .value = "{}"});
    }
}

void Editor::transfer(const Operation& operation, Path path) {
    const Pointer from = read_pointer(operation.from);
    const std::string& value = copies_.emplace_back(at(from).text());
    // Each copy of a value into itself doubles it, so a short patch could fill the memory before the show is measured.
    copied_bytes_ += value.size();
    if (copied_bytes_ > limits::show_bytes) {
        fail("the patch copies more than the limit of {} MiB", limits::show_bytes >> 20);
    }
    if (operation.kind == Kind::move) {
        if (operation.from == operation.path) {
            return;
        }
        if (operation.path.starts_with(operation.from + '/')) {
            fail("a value cannot move into itself");
        }
        remove(from);
    }
    add(path, value, operation.before);
}

void Editor::add(Path path, std::string_view value, const std::optional<std::string>& before) {
    if (member(path) != nullptr) {
        return replace(path, value);
    }
    std::string last = path.back();
    if (Draft* holder = parent(path); holder == nullptr) {
        if (nodes_.size() == limits::nodes) {
            fail("the show would have more nodes than the limit of {}", limits::nodes);
        }
        const std::size_t index = (before ? nodes_.find(*before) : std::nullopt).value_or(nodes_.size());
        touch(last).draft.emplace(value);
        nodes_.insert(index, {.node = {.name = touched_.find(last)->first}});
        moves_.emplace_back(index, std::nullopt);
    } else if (holder->is_array()) {
        last = std::to_string(holder->add_element(last, value));
    } else {
        holder->add_member(last, value, before);
    }
    written(path);
    inverses_.push_back(
        {.kind = Kind::remove, .path = path_to(spell(outer(path)), last), .expect = fingerprint(value)});
}

void Editor::remove(Path path) {
    if (path.empty()) {
        fail("the whole show cannot be removed");
    }
    Operation inverse{.kind = Kind::add, .path = spell(path), .value = at(path).text(), .expect = std::string(absent)};
    if (Draft* holder = parent(path); holder == nullptr) {
        const std::size_t index = index_of(nodes_, path[1]);
        if (index + 1 < nodes_.size()) {
            inverse.before = nodes_[index + 1].node.name;
        }
        touch(path[1]).draft.reset();
        moves_.emplace_back(index, nodes_.erase(index));
    } else if (holder->is_array()) {
        holder->remove_element(path.back());
        inverse.expect = gap_fingerprint(*holder);
    } else {
        inverse.before = holder->remove_member(path.back());
    }
    written(path);
    inverses_.push_back(std::move(inverse));
}

void Editor::replace(Path path, std::string_view value) {
    Draft& target = at(path);
    inverses_.push_back(
        {.kind = Kind::replace, .path = spell(path), .value = target.text(), .expect = fingerprint(value)});
    target = Draft(value);
    written(path);
}

} // namespace ghost::show
