#pragma once

#include "graph/library.hpp"
#include "graph/netlist.hpp"
#include "graph/registry.hpp"

#include <set>
#include <unordered_map>

namespace ghost::graph {

/// A show with its subpatches expanded and its wires followed, but no types worked out yet. The linker's first step.
/// It points into the documents.
class Outline {
public:
    /// One file, however often it is used.
    struct Unit {
        const show::Document* document = nullptr;
        std::string folder;                 ///< Absolute, and ending in a slash.
        std::vector<const NodeType*> types; ///< For each node; null if unknown.
        /// For each subpatch node: the file that it uses, or why it cannot.
        std::unordered_map<std::uint32_t, std::expected<const Unit*, std::string>> uses;
        std::vector<std::uint32_t> inputs;  ///< The subpatch.input nodes.
        std::vector<std::uint32_t> outputs; ///< The subpatch.output nodes.
        std::uint64_t expanded_size = 0;
        std::uint32_t height = 0; ///< Levels of subpatches below it.
        bool complete = false;
    };

    /// One use of a file. Its nodes are the items from `first` on.
    struct Scope {
        const Unit* unit;
        std::uint32_t first;
        std::uint32_t owner; ///< The subpatch node; `none` for the show itself.
    };

    struct Wire {
        std::uint32_t item;
        std::uint32_t output;
    };

    /// What feeds one input: wires, a literal, or neither, which leaves the default.
    struct Source {
        const show::Input* input = nullptr;
        std::uint32_t written_in =
            none; ///< The item that holds `input`; for a subpatch.input, maybe the subpatch node.
        std::uint32_t first_wire = 0;
        std::uint32_t wire_count = 0;

        const show::Input* literal() const {
            return input != nullptr && input->form != show::Input::Form::wires ? input : nullptr;
        }
    };

    /// One node. It has a source for each input of its type.
    struct Item {
        const NodeType* type; ///< Null if unknown.
        std::uint32_t scope;
        std::uint32_t first_source = 0;
        std::uint32_t inner = none; ///< The scope of a subpatch node whose file could be used.
    };

    Outline(const show::Document& show, const Registry& registry, Library& library);

    const show::Node& node(std::uint32_t item) const;
    const Unit& unit(std::uint32_t item) const { return *scopes[items[item].scope].unit; }
    std::string path(std::uint32_t item) const;
    std::span<const Source> sources_of(std::uint32_t item) const;
    std::span<const Wire> wires_of(const Source& source) const {
        return std::span(wires).subspan(source.first_wire, source.wire_count);
    }

    /// For an item whose type has a declarer.
    const DeclaredNode& declared_node(std::uint32_t item) const;

    /// Where a subpatch node's first output, or the one called `pin`, comes from.
    std::optional<Wire> subpatch_output(std::uint32_t item, std::optional<std::string_view> pin);

    /// Records a problem with an item (`none` for the show as a whole), and with one of its inputs if given.
    void report(std::uint32_t item, const show::Input* input, std::string message,
                show::Problem::Kind kind = show::Problem::Kind::error);

    std::vector<Scope> scopes;
    std::vector<Item> items;
    std::vector<Source> sources;
    std::vector<Wire> wires;
    std::optional<Wire> output;
    std::vector<show::Problem> problems;
    std::shared_ptr<DeclaredNodes> declared; ///< Null if there are none.

private:
    const Unit& survey(const show::Document& document, std::uint32_t depth);
    std::expected<const Unit*, std::string> survey_use(const Unit& user, const show::Node& node, std::uint32_t depth);
    void add_scope(const Unit& unit, std::uint32_t owner);
    void declare_pins();
    void bind_inputs(std::uint32_t item);
    Source* source_named(std::uint32_t item, const show::Input& input);
    void follow_wires(Source& source);
    /// Nothing if the wire comes from a node that is already reported. Throws Error if it is wrong in itself.
    std::optional<Wire> follow(std::uint32_t scope, std::string_view from);
    std::optional<Wire> follow_output(std::uint32_t scope);
    void record(show::Problem problem, std::uint32_t scope);

    const Registry& registry_;
    Library& library_;
    std::map<const show::Document*, Unit> units_;
    std::set<std::string> reported_; ///< A file that is used many times has its problems told once.
    std::unordered_map<std::string_view, std::string> type_hints_;
    /// Looking a file up in the library takes system calls.
    std::map<std::pair<const Unit*, std::string_view>, const Library::Content*> opened_;
    int node_hints_left_ = 20; ///< Each searches every name of a file.
    bool any_declarer_ = false;
};

} // namespace ghost::graph
