#pragma once

#include "graph/node_type.hpp"
#include "graph/spread.hpp"
#include "show/problem.hpp"

#include <memory>
#include <optional>
#include <unordered_map>

namespace ghost::show {
class Document;
}

namespace ghost::graph {

struct DeclaredNodes;

/// The index that refers to nothing.
constexpr std::uint32_t none = UINT32_MAX;

/// A new value for one literal. It means the same in every netlist of the same documents.
struct LiteralEdit {
    std::uint32_t value;
    Spread elements;
};

/// A checked show: flat, typed, with conversions put in and whatever is wrong left at its default.
/// It points into the registry, and not into the documents.
struct Netlist {
    /// A literal, or one output of a node.
    struct Value {
        std::uint32_t node = none; ///< `none` for a literal.
        std::uint32_t at = 0;      ///< A literal's place: in `words` if `in_words()`, else in `spreads`.
        Type type = Type::number;
        bool single = false; ///< Always holds exactly one element.

        bool in_words() const { return single && type != Type::string; }
    };

    struct Input {
        std::uint32_t value = none;
        std::uint32_t fallback = none; ///< The default of a single pin whose value may be empty.
    };

    /// Something that runs. Its outputs are the values from `first_output` on.
    struct Node {
        const NodeType* type;
        std::uint64_t key; ///< From its path and type: what its state is known by.
        std::uint32_t entry;
        std::uint32_t first_input;
        std::uint32_t input_count;
        std::uint32_t first_output;
        std::uint8_t lanes; ///< The components that a componentwise node works on at once; otherwise 1.
        bool moving;        ///< Downstream of time.
    };

    /// A node as the user wrote it. The show's own come first, in the document's order.
    struct Entry {
        const NodeType* type; ///< Null if unknown.
        std::uint32_t path_end;
        std::uint32_t first_value = none; ///< Its first output.
        std::uint32_t first_setting = 0;
    };

    /// How one input of an entry is set, if that is by a sound literal or by default. A subpatch node's has no pin,
    /// and its value is the file's "output".
    struct Setting {
        const Pin* pin = nullptr;
        std::uint32_t value = none;
        Type natural = Type::number; ///< The literal's type by its own shape, which inference has seen.
        bool written = false;        ///< It was not left at its default.
    };

    /// An input that names files by a literal.
    struct FileUse {
        std::uint32_t entry;
        std::string pin;
        std::uint32_t value;
    };

    std::vector<Node> nodes; ///< Each after those that feed it, other than through a delayed pin.
    std::vector<Input> inputs;
    std::vector<Value> values;
    std::vector<double> words;
    std::vector<Spread> spreads;
    std::uint32_t output = none; ///< The image that the show shows.

    std::vector<Entry> entries;
    std::vector<Setting> settings;
    std::vector<FileUse> files;                    ///< Subpatch files included.
    std::shared_ptr<const DeclaredNodes> declared; ///< Null unless a node's type has a declarer.
    std::vector<show::Problem> problems;
    std::vector<char> paths;
    std::string folder; ///< The show's own: absolute, and ending in a slash.

    std::span<const Input> inputs_of(const Node& node) const {
        return std::span(inputs).subspan(node.first_input, node.input_count);
    }
    /// An entry's name, after those of the subpatch nodes that lead to it: "deck/blur".
    std::string_view path(std::uint32_t entry) const;
    View literal(std::uint32_t value) const;

    /// Must be called before anything is looked up by name.
    void index_paths();

    /// The value on "node.output", or on the first output of "node". Throws Error, with the nearest name.
    std::uint32_t find_output(std::string_view name) const;
    bool has_output(std::string_view name) const { return look_up(name).value != none; }
    /// The entry of "node" or "node.output", whether or not it has such an output. Null if there is none.
    const Entry* entry_of(std::string_view name) const { return look_up(name).entry; }

    /// Throws Error, with the nearest name.
    const NodeType& type_of(std::string_view node) const;

    /// The edit that follows the document, in which this input of one of the show's own nodes went from one literal (or
    /// its default) to another. Nothing if the show has to be linked again, as it has when the new literal is wrong.
    std::optional<LiteralEdit> edit(const show::Document& document, std::string_view node,
                                    std::string_view input) const;
    void apply(const LiteralEdit& edit);

private:
    struct Found {
        std::string_view node;
        std::string_view pin;
        const Entry* entry = nullptr;
        std::uint32_t value = none;
    };

    [[noreturn]] void refuse_node(std::string_view name) const;
    Found look_up(std::string_view name) const;
    std::optional<std::uint32_t> find_entry(std::string_view path) const;

    std::unique_ptr<std::unordered_map<std::string_view, std::uint32_t>> index_; ///< Points into `paths`.
};

} // namespace ghost::graph
