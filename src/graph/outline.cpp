#include "graph/outline.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "graph/subpatch.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace ghost::graph {
namespace {

using Form = show::Input::Form;
using Kind = show::Problem::Kind;
using Nodes = std::vector<std::uint32_t>;

/// A wire from an output that a file does not declare, though it may again.
class Undeclared : public Error {
public:
    using Error::Error;
};

std::string no_such_pin(std::string_view side, std::string_view owner, std::string_view typed,
                        const std::vector<std::string_view>& names, bool complete = true) {
    Nearest nearest(typed);
    std::ranges::for_each(names, [&](std::string_view name) { nearest.offer(name); });
    std::string hint = nearest.hint();
    if (hint.empty() && complete) {
        hint =
            names.empty() ? "; it has none" : fmt::format("; it has {}", fmt::join(names | std::views::take(40), ", "));
    }
    return fmt::format("{} has no {} \"{}\"{}", owner, side, typed, hint);
}

std::vector<std::string_view> names_of(const std::vector<Pin>& pins) {
    return {std::from_range, pins | std::views::transform(&Pin::name)};
}

std::vector<std::string_view> names_of(const Outline::Unit& unit, const Nodes& nodes) {
    return {std::from_range, nodes | std::views::transform([&](auto node) { return unit.document->node(node).name; })};
}

std::string file_name(const Declaration& declaration) { return std::filesystem::path(declaration.file).filename(); }

/// What the paths in a document are relative to: the folder of the file itself, if it was named by a link.
std::filesystem::path folder_of(const show::Document& document) {
    std::error_code unknown;
    return (std::filesystem::is_symlink(document.file(), unknown) ? real_path(document.file()) : document.file())
        .parent_path();
}

/// The place in its file of the node with this name and type.
std::optional<std::uint32_t> find_typed(const Outline::Unit& unit, std::string_view name, std::string_view type) {
    const auto found = unit.document->find(name);
    return found && unit.document->node(*found).type == type ? std::optional<std::uint32_t>(*found) : std::nullopt;
}

} // namespace

Outline::Outline(const show::Document& show, const Registry& registry, Library& library)
    : registry_(registry), library_(library) {
    const Unit& top = survey(show, 0);
    if (top.expanded_size > limits::nodes) {
        throw show::Unreadable(
            {.file = show.file(),
             .message = fmt::format("with its subpatches the show is over the limit of {} nodes", limits::nodes)});
    }
    items.reserve(top.expanded_size);
    add_scope(top, none);
    for (std::uint32_t item = 0; item < items.size(); ++item) { // Subpatches add items as it goes.
        const auto& uses = unit(item).uses;
        const auto use = uses.empty() ? uses.end() : uses.find(item - scopes[items[item].scope].first);
        if (use != uses.end() && use->second) {
            items[item].inner = static_cast<std::uint32_t>(scopes.size());
            add_scope(**use->second, item);
        } else if (use != uses.end()) {
            const auto inputs = node(item).inputs;
            const auto file = std::ranges::find(inputs, "file", &show::Input::name);
            const bool named = file != inputs.end() && file->form == Form::strings && !file->list;
            report(item, file == inputs.end() ? nullptr : &*file, use->second.error(),
                   named ? Kind::file_error : Kind::error);
        }
    }
    if (any_declarer_) {
        declare_pins();
    } else {
        library.declarations().resolve({});
    }
    // Backwards through the scopes, so that what a subpatch node sets replaces the default inside.
    for (const Scope& scope : std::views::reverse(scopes)) {
        for (std::uint32_t index = 0; index < scope.unit->types.size(); ++index) {
            bind_inputs(scope.first + index);
        }
    }
    wires.reserve(sources.size());
    for (Source& source : sources) {
        follow_wires(source);
    }
    output = follow_output(0);
}

const Outline::Unit& Outline::survey(const show::Document& document, std::uint32_t depth) {
    const auto [place, added] = units_.try_emplace(&document);
    Unit& unit = place->second;
    if (!added) {
        return unit;
    }
    unit.document = &document;
    unit.folder = std::filesystem::absolute(folder_of(document) / "x").remove_filename();
    unit.expanded_size = document.size();
    unit.types.reserve(document.size());
    std::unordered_map<std::string_view, const NodeType*> known; // Quicker than the registry's ordered map.
    for (std::uint32_t index = 0; index < document.size(); ++index) {
        const show::Node& node = document.node(index);
        const auto [type, first] = known.try_emplace(node.type);
        unit.types.push_back(first ? type->second = registry_.find(node.type) : type->second);
        any_declarer_ = any_declarer_ || (first && type->second != nullptr && type->second->declarer != nullptr);
        if (node.type == subpatch::input) {
            unit.inputs.push_back(index);
        } else if (node.type == subpatch::output) {
            unit.outputs.push_back(index);
        } else if (node.type == subpatch::use) {
            const auto& use = unit.uses.emplace(index, survey_use(unit, node, depth)).first->second;
            if (use) {
                unit.expanded_size = std::min(unit.expanded_size + (*use)->expanded_size, std::uint64_t{UINT32_MAX});
                unit.height = std::max(unit.height, (*use)->height + 1);
            }
        }
    }
    unit.complete = true;
    return unit;
}

std::expected<const Outline::Unit*, std::string> Outline::survey_use(const Unit& user, const show::Node& node,
                                                                     std::uint32_t depth) {
    const auto file = std::ranges::find(node.inputs, "file", &show::Input::name);
    if (file == node.inputs.end() || file->form != Form::strings || file->list) {
        return std::unexpected("a subpatch needs the path of a show as its \"file\"");
    }
    const Library::Content*& opened = opened_[{&user, file->strings[0]}];
    if (opened == nullptr) {
        opened = &library_.open(folder_of(*user.document) / file->strings[0]);
    }
    const Library::Content& document = *opened;
    if (!document) {
        return std::unexpected(document.error());
    }
    const Unit* used = depth < limits::subpatch_depth ? &survey(*document, depth + 1) : nullptr;
    if (used != nullptr && !used->complete) {
        return std::unexpected(fmt::format("{} contains itself as a subpatch", file->strings[0]));
    }
    if (used == nullptr || depth + used->height >= limits::subpatch_depth) {
        return std::unexpected(fmt::format("subpatches nest deeper than the limit of {}", limits::subpatch_depth));
    }
    return used;
}

void Outline::add_scope(const Unit& unit, std::uint32_t owner) {
    const auto scope = static_cast<std::uint32_t>(scopes.size());
    scopes.push_back({&unit, static_cast<std::uint32_t>(items.size()), owner});
    auto source_count = static_cast<std::uint32_t>(sources.size());
    for (const NodeType* type : unit.types) {
        items.push_back({type, scope, source_count});
        source_count += type == nullptr ? 0 : static_cast<std::uint32_t>(type->inputs.size());
    }
    sources.resize(source_count);
    for (const show::Problem& problem : unit.document->problems()) {
        record(problem, scope);
    }
}

void Outline::bind_inputs(std::uint32_t item) {
    const show::Node& written = node(item);
    if (items[item].type == nullptr) {
        if (!written.type.empty()) {
            const auto [hint, first] = type_hints_.try_emplace(written.type);
            if (first) {
                Nearest nearest(written.type);
                std::ranges::for_each(registry_.types(), [&](const auto& type) { nearest.offer(type.first); });
                hint->second = nearest.hint();
            }
            report(item, nullptr, fmt::format("there is no node type \"{}\"{}", written.type, hint->second));
        }
        return;
    }
    const bool pins_unknown = written.type == subpatch::use && items[item].inner == none;
    for (const show::Input& input : written.inputs) {
        if (pins_unknown && (input.name != "file" || input.form != Form::strings)) {
            continue;
        }
        if (Source* source = source_named(item, input)) {
            *source = {&input, item};
        }
    }
}

Outline::Source* Outline::source_named(std::uint32_t item, const show::Input& input) {
    const NodeType& type = *items[item].type;
    const auto pin = std::ranges::find(type.inputs, input.name, &Pin::name);
    if (pin != type.inputs.end()) {
        return &sources[items[item].first_source + (pin - type.inputs.begin())];
    }
    if (type.declarer != nullptr) {
        if (const SealedDeclaration& known = declared_node(item).declaration) {
            report(item, &input, no_such_pin("input", file_name(*known), input.name, names_of(type.inputs)),
                   Kind::warning);
        }
        return nullptr;
    }
    if (items[item].inner == none) {
        report(item, &input, no_such_pin("input", type.name, input.name, names_of(type.inputs)));
        return nullptr;
    }
    const Scope& inner = scopes[items[item].inner];
    if (const auto found = find_typed(*inner.unit, input.name, subpatch::input)) {
        return &sources[items[inner.first + *found].first_source];
    }
    const bool hinted = node_hints_left_-- > 0;
    report(item, &input,
           no_such_pin("input", inner.unit->document->file().string(), input.name,
                       names_of(*inner.unit, hinted ? inner.unit->inputs : Nodes()), hinted));
    return nullptr;
}

void Outline::follow_wires(Source& source) {
    if (source.input == nullptr || source.input->form != Form::wires) {
        return;
    }
    source.first_wire = static_cast<std::uint32_t>(wires.size());
    for (const std::string_view from : source.input->strings) {
        try {
            if (const auto wire = follow(items[source.written_in].scope, from)) {
                wires.push_back(*wire);
                ++source.wire_count;
            }
        } catch (const Undeclared& error) {
            report(source.written_in, source.input, error.what(), Kind::warning);
        } catch (const Error& error) {
            report(source.written_in, source.input, error.what());
        }
    }
}

std::optional<Outline::Wire> Outline::follow(std::uint32_t scope, std::string_view from) {
    const show::Document& document = *scopes[scope].unit->document;
    std::string_view name = from;
    std::optional<std::string_view> pin;
    auto found = document.find(name);
    if (const std::size_t dot = found ? std::string_view::npos : from.rfind('.'); dot != std::string_view::npos) {
        name = from.substr(0, dot);
        pin = from.substr(dot + 1);
        found = document.find(name);
    }
    if (!found) {
        Nearest nearest(name);
        for (std::size_t index = node_hints_left_-- > 0 ? 0 : document.size(); index < document.size(); ++index) {
            nearest.offer(document.node(index).name);
        }
        fail("there is no node \"{}\"{}", name, nearest.hint());
    }
    const auto item = static_cast<std::uint32_t>(scopes[scope].first + *found);
    const NodeType* type = items[item].type;
    if (items[item].inner != none) {
        const Unit& inner = *scopes[items[item].inner].unit;
        const bool has_show_output = !inner.document->settings().output.empty();
        const auto wire = subpatch_output(item, pin);
        if (!wire && (!has_show_output || pin.value_or(subpatch::show_output) != subpatch::show_output)) {
            const bool hinted = node_hints_left_-- > 0;
            auto names = names_of(inner, hinted ? inner.outputs : Nodes());
            names.resize(names.size() + (has_show_output ? 1 : 0), subpatch::show_output);
            fail("{}", no_such_pin("output", inner.document->file().string(), pin.value_or(subpatch::show_output),
                                   names, hinted));
        }
        return wire;
    }
    if (type == nullptr || (type->outputs.empty() && type->name == subpatch::use)) {
        return std::nullopt;
    }
    const auto port = pin ? std::ranges::find(type->outputs, *pin, &Pin::name) : type->outputs.begin();
    if (port == type->outputs.end() && type->declarer != nullptr && type->declarer->has_outputs) {
        if (const SealedDeclaration& known = declared_node(item).declaration) {
            throw Undeclared(no_such_pin("output", file_name(*known), pin.value_or("out"), names_of(type->outputs)));
        }
        return std::nullopt;
    }
    if (port == type->outputs.end()) {
        fail("{}", no_such_pin("output", fmt::format("\"{}\" ({})", name, type->name), pin.value_or("out"),
                               names_of(type->outputs)));
    }
    return Wire{item, static_cast<std::uint32_t>(port - type->outputs.begin())};
}

std::optional<Outline::Wire> Outline::subpatch_output(std::uint32_t item, std::optional<std::string_view> pin) {
    const Scope& inner = scopes[items[item].inner];
    if (!pin && !inner.unit->outputs.empty()) {
        return Wire{inner.first + inner.unit->outputs[0], 0};
    }
    if (const auto found = pin ? find_typed(*inner.unit, *pin, subpatch::output) : std::nullopt) {
        return Wire{inner.first + *found, 0};
    }
    return pin.value_or(subpatch::show_output) == subpatch::show_output ? follow_output(items[item].inner)
                                                                        : std::nullopt;
}

std::optional<Outline::Wire> Outline::follow_output(std::uint32_t scope) {
    const show::Document& document = *scopes[scope].unit->document;
    try {
        return document.settings().output.empty() ? std::nullopt : follow(scope, document.settings().output);
    } catch (const Error& error) {
        record({.file = document.file(),
                .line = document.settings().output_line,
                .message = fmt::format("\"output\": {}", error.what())},
               scope);
        return std::nullopt;
    }
}

const show::Node& Outline::node(std::uint32_t item) const {
    return unit(item).document->node(item - scopes[items[item].scope].first);
}

std::string Outline::path(std::uint32_t item) const {
    const std::uint32_t owner = scopes[items[item].scope].owner;
    return (owner == none ? "" : path(owner) + '/').append(node(item).name);
}

std::span<const Outline::Source> Outline::sources_of(std::uint32_t item) const {
    const NodeType* type = items[item].type;
    return std::span(sources).subspan(items[item].first_source, type == nullptr ? 0 : type->inputs.size());
}

void Outline::report(std::uint32_t item, const show::Input* input, std::string message, Kind kind) {
    const std::uint32_t scope = item == none ? 0 : items[item].scope;
    const show::Document& document = *scopes[scope].unit->document;
    show::Problem problem{
        .kind = kind, .file = document.file(), .line = document.settings().output_line, .message = std::move(message)};
    if (item != none) {
        problem.node = node(item).name;
        problem.line = input == nullptr ? node(item).line : input->line;
        problem.pin = input == nullptr ? "" : input->name;
    }
    record(std::move(problem), scope);
}

void Outline::record(show::Problem problem, std::uint32_t scope) {
    if (scope != 0) {
        if (!reported_.insert(problem.text()).second) {
            return;
        }
        problem.kind = problem.kind == Kind::error ? Kind::file_error : problem.kind;
        problem.node = path(scopes[scope].owner) + (problem.node.empty() ? "" : '/' + problem.node);
    }
    problems.push_back(std::move(problem));
}

} // namespace ghost::graph
