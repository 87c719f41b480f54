#include "graph/link.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "graph/conversions.hpp"
#include "graph/inference.hpp"
#include "graph/literal.hpp"
#include "graph/order.hpp"
#include "graph/outside_text.hpp"
#include "graph/subpatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::graph {
namespace {

/// Turns an outline's items into nodes and values.
class Linker {
public:
    Linker(Outline& outline, const Registry& registry)
        : outline_(outline), solid_(registry.find("image.solid")), sound_texture_(registry.find("audio.texture")),
          order_(order_items(outline)), types_(outline, order_) {}

    Netlist run() && {
        add_entries();
        // With room for conversions, further outputs and vectors. Growing costs a copy, and spare room costs nothing.
        netlist_.nodes.reserve(order_.size() + outline_.wires.size());
        netlist_.inputs.reserve(outline_.sources.size() + outline_.wires.size());
        netlist_.values.reserve((order_.size() * 2) + outline_.sources.size());
        netlist_.words.reserve(outline_.sources.size() * 2);
        for (const std::uint32_t item : order_) {
            add_item(item);
        }
        add_delayed_inputs();
        cut_outside_text();
        add_outputs();
        if (outline_.declared) {
            for (const DeclaredNode& node : outline_.declared->nodes) { // So that another file means another link.
                netlist_.settings[outline_.items[node.file_item].first_source].pin = nullptr;
            }
            netlist_.declared = outline_.declared;
        }
        netlist_.folder = outline_.scopes[0].unit->folder;
        netlist_.problems = std::move(outline_.problems);
        std::ranges::stable_sort(netlist_.problems, {},
                                 [](const auto& problem) { return std::tie(problem.file, problem.line); });
        return std::move(netlist_);
    }

private:
    void add_entries() {
        netlist_.entries.reserve(outline_.items.size());
        netlist_.settings.resize(outline_.sources.size());
        for (std::uint32_t item = 0; item < outline_.items.size(); ++item) {
            if (outline_.items[item].scope == 0) {
                netlist_.paths.append_range(outline_.node(item).name);
            } else {
                netlist_.paths.append_range(outline_.path(item));
            }
            netlist_.entries.push_back({outline_.items[item].type, static_cast<std::uint32_t>(netlist_.paths.size()),
                                        none, outline_.items[item].first_source});
        }
    }

    void add_item(std::uint32_t item) {
        const NodeType* type = outline_.items[item].type;
        item_ = item;
        if (type == nullptr) {
            return;
        }
        if (!type->is_pure() && !type->evaluate) { // One of the subpatch types.
            if (type->name == subpatch::use) {
                note_subpatch_file();
            } else {
                netlist_.entries[item].first_value = add_input(0).value;
            }
            return;
        }
        inputs_.clear();
        unsound_.clear();
        for (std::uint32_t pin = 0; pin < type->inputs.size(); ++pin) {
            inputs_.push_back(type->inputs[pin].is_delayed ? Netlist::Input{} : add_input(pin));
        }
        pin_ = none;
        const std::uint32_t first_value = add_node(*type, inputs_, std::nullopt);
        netlist_.entries[item].first_value = type->outputs.empty() ? none : first_value;
        if (type->declarer != nullptr) {
            finish_declared(netlist_.nodes.back());
        }
        if (type->late) {
            delays_.push_back(static_cast<std::uint32_t>(netlist_.nodes.size() - 1));
        }
    }

    /// Gives the node a key that outlasts its pins, and a type that says which of them the show sets.
    void finish_declared(Netlist::Node& node) {
        std::vector<bool> set(std::from_range,
                              outline_.sources_of(item_) | std::views::transform([](const auto& source) {
                                  return source.wire_count != 0 || source.literal() != nullptr;
                              }));
        std::ranges::for_each(unsound_, [&](std::uint32_t pin) { set[pin] = false; });
        std::vector<bool> wired(std::from_range,
                                outline_.sources_of(item_) | std::views::transform(&Outline::Source::wire_count));
        const NodeType*& variant = variants_[{node.type, set, wired}];
        if (variant == nullptr) {
            auto made = std::make_unique<DeclaredType>(static_cast<const DeclaredType&>(*node.type));
            made->set = std::move(set);
            made->wired = std::move(wired);
            variant = outline_.declared->types.emplace_back(std::move(made)).get();
        }
        node.type = netlist_.entries[item_].type = variant;
        node.key = outline_.declared_node(item_).key;
    }

    void note_subpatch_file() {
        const auto written = outline_.node(item_).inputs;
        const auto file = std::ranges::find(written, "file", &show::Input::name);
        if (file != written.end() && file->form == show::Input::Form::strings && !file->list &&
            !file->strings[0].contains('\0')) {
            const Pin& pin = outline_.items[item_].type->inputs[0];
            netlist_.files.push_back(
                {item_, "file",
                 add_literal(read_literal(&*file, pin, Type::string, outline_.unit(item_).folder), Type::string)});
        }
    }

    void add_delayed_inputs() {
        for (const std::uint32_t index : delays_) {
            const Netlist::Node node = netlist_.nodes[index];
            item_ = node.entry;
            for (std::uint32_t pin = 0; pin < node.input_count; ++pin) {
                if (node.type->inputs[pin].is_delayed) {
                    const Netlist::Input input = add_input(pin);
                    netlist_.inputs[node.first_input + pin] = input;
                }
            }
        }
    }

    void cut_outside_text() {
        for (const auto [index, pin] : files_named_from_outside(netlist_)) {
            const Netlist::Node& node = netlist_.nodes[index];
            const Outline::Source& source = outline_.sources_of(node.entry)[pin];
            outline_.report(source.written_in, source.input,
                            "text from OSC cannot name a file; let a number choose among files that the show lists");
            netlist_.inputs[node.first_input + pin] = {add_strings({{""}})};
        }
    }

    void add_outputs() {
        for (const Outline::Scope& scope : outline_.scopes | std::views::drop(1)) {
            Netlist::Entry& entry = netlist_.entries[scope.owner];
            const auto first = outline_.subpatch_output(scope.owner, std::nullopt);
            const auto shown = outline_.subpatch_output(scope.owner, subpatch::show_output);
            entry.first_value = first ? value_on(*first) : none;
            netlist_.settings[entry.first_setting].value = shown ? value_on(*shown) : none;
        }
        if (outline_.output) {
            item_ = outline_.output->item;
            pin_ = none - 1;
            try {
                netlist_.output = convert(value_on(*outline_.output), pin::image("output"), Type::image);
            } catch (const Error& error) {
                outline_.report(none, nullptr, fmt::format("\"output\": {}", error.what()));
            }
        }
    }

    std::uint32_t value_on(const Outline::Wire& wire) const {
        return netlist_.entries[wire.item].first_value + wire.output;
    }

    Netlist::Input add_input(std::uint32_t index) {
        const Outline::Source& source = outline_.sources_of(item_)[index];
        const Pin& pin = types_.input_pin(item_, index);
        const Type type = types_.resolve(item_, pin);
        const std::uint32_t author = source.input == nullptr ? item_ : source.written_in;
        const auto add_default = [&] { return add_literal(read_literal(nullptr, pin, type, ""), type); };
        const bool declared = outline_.items[item_].type->declarer != nullptr && index != 0;
        pin_ = declared ? static_cast<std::uint32_t>(hash(pin.name)) >> 1 : index; // A declared pin's place can change.
        try {
            if (source.wire_count != 0) {
                const std::uint32_t value = add_wires(source, pin, type);
                return {value, pin.single && !netlist_.values[value].single ? add_default() : none};
            }
            if (source.input == source.literal()) {
                const Type written = pin.type == Type::trigger ? Type::boolean : type; // It fires when it turns true.
                const std::uint32_t value =
                    add_literal(read_literal(source.input, pin, written, outline_.unit(author).folder), written);
                netlist_.settings[outline_.items[item_].first_source + index] = {
                    &pin, value, source.input == nullptr ? Type::number : natural_type(*source.input),
                    source.input != nullptr};
                if (pin.is_file) {
                    netlist_.files.push_back(
                        {author, std::string(source.input == nullptr ? pin.name : source.input->name), value});
                }
                return {written == type ? value : convert(value, pin, type)};
            }
        } catch (const Error& error) {
            // What does not fit one of the files that a wire chooses among may be meant for another.
            const bool excused = declared && outline_.declared_node(item_).wired;
            outline_.report(author, source.input, error.what() + wire_hint(author, source.literal()),
                            excused ? show::Problem::Kind::warning : show::Problem::Kind::error);
            unsound_.push_back(index);
        }
        return {add_default()};
    }

    /// For a node's name written where a wire from it was meant.
    std::string wire_hint(std::uint32_t author, const show::Input* literal) const {
        if (literal == nullptr || literal->strings.size() != 1) {
            return "";
        }
        const show::Document& document = *outline_.unit(author).document;
        const std::string_view text = literal->strings[0];
        return document.find(text) || document.find(text.substr(0, text.rfind('.')))
                   ? fmt::format(R"(; a wire is written {{"from": "{}"}})", text)
                   : "";
    }

    std::uint32_t add_wires(const Outline::Source& source, const Pin& pin, Type type) {
        const auto wires = outline_.wires_of(source);
        if (wires.size() > 1 && pin.single && is_handle(type)) {
            fail("this input takes one {}, not a list", name(type));
        }
        std::uint32_t value = convert(value_on(wires[0]), pin, type);
        if (wires.size() > 1) {
            std::vector<Netlist::Input> parts{{value}};
            for (const Outline::Wire& wire : wires.subspan(1)) {
                parts.push_back({convert(value_on(wire), pin, type)});
            }
            value = add_node(conversions::join(), parts, type);
        }
        if (pin.is_file) {
            const std::array<std::string_view, 1> folder{outline_.unit(source.written_in).folder};
            value = add_node(conversions::locate(), {{{value}, {add_strings(folder)}}}, Type::string);
        }
        return value;
    }

    /// A node whose first input is `value`. Any of `settings` that is not 0 replaces the default of one of the next: a
    /// shader's image pin asks in that way for the layout and the width of a sound.
    std::uint32_t make_image(const NodeType& type, std::uint32_t value, std::span<const double> settings) {
        std::vector<Netlist::Input> inputs;
        for (Pin input : type.inputs) {
            if (!inputs.empty() && inputs.size() <= settings.size() && settings[inputs.size() - 1] != 0) {
                input.value = {settings[inputs.size() - 1]};
            }
            const std::uint32_t fallback = add_literal(read_literal(nullptr, input, input.type, ""), input.type);
            inputs.push_back(inputs.empty() ? Netlist::Input{value, fallback} : Netlist::Input{fallback});
        }
        return add_node(type, inputs, Type::image);
    }

    std::uint32_t convert(std::uint32_t value, const Pin& pin, Type to) {
        const Type from = netlist_.values[value].type;
        if (from == to && to != Type::choice) {
            return value;
        }
        if (from == Type::color && to == Type::image && solid_ != nullptr) {
            return make_image(*solid_, value, {});
        }
        if (from == Type::sound && to == Type::image && sound_texture_ != nullptr) {
            return make_image(*sound_texture_, value, std::span(pin.value).subspan(1, 2));
        }
        if (is_scalar(pin.type) && is_vector(to) && (pin.type != Type::number || !is_vector(from))) {
            // On a componentwise node a scalar fills every component, a colour's alpha included.
            return convert(convert(value, pin, pin.type), pin::any(""), to == Type::color ? Type::vec4 : to);
        }
        const auto conversion = conversions::between(from, to);
        if (!conversion) {
            fail("the wire carries {} {}, which cannot become {} {}{}", article(from), name(from), article(to),
                 name(to), is_vector(from) && is_scalar(to) ? "; split it into its components first" : "");
        }
        if (*conversion == nullptr) {
            return value;
        }
        if (to != Type::choice) {
            return add_node(**conversion, {{{value}}}, to);
        }
        const auto count = static_cast<double>(pin.choices.size());
        const std::uint32_t choices =
            from == Type::string ? add_strings(pin.choices) : add_literal({&count, nullptr, 1, 1}, Type::integer);
        return add_node(**conversion, {{{value}, {choices}}}, to);
    }

    static std::string_view article(Type type) { return name(type)[0] == 'i' || name(type)[0] == 'e' ? "an" : "a"; }

    std::uint32_t add_strings(std::span<const std::string_view> strings) {
        Spread spread = spread_of(Type::string);
        std::ranges::for_each(strings, [&](std::string_view string) { spread.append(string); });
        return add_literal(spread.view(), Type::string);
    }

    std::uint32_t add_literal(const View& elements, Type type) {
        Netlist::Value& value = netlist_.values.emplace_back(none, 0, type, elements.count == 1);
        if (value.in_words()) {
            value.at = static_cast<std::uint32_t>(netlist_.words.size());
            netlist_.words.append_range(std::span(elements.words, elements.width));
        } else {
            value.at = static_cast<std::uint32_t>(netlist_.spreads.size());
            netlist_.spreads.emplace_back(spread_of(type)).append(elements, 0, elements.count);
        }
        return static_cast<std::uint32_t>(netlist_.values.size() - 1);
    }

    /// Adds the current item's own node or, given the type of its one output, a node on a wire into the current pin.
    /// Returns its first output.
    std::uint32_t add_node(const NodeType& type, std::span<const Netlist::Input> inputs,
                           std::optional<Type> converts_to) {
        const auto first_output = static_cast<std::uint32_t>(netlist_.values.size());
        Netlist::Node node{&type,
                           0,
                           item_,
                           static_cast<std::uint32_t>(netlist_.inputs.size()),
                           static_cast<std::uint32_t>(inputs.size()),
                           first_output,
                           static_cast<std::uint8_t>(converts_to ? 1 : types_.lanes(item_)),
                           type.timed || type.paced || type.late};
        netlist_.inputs.append_range(inputs);
        bool all_single = true;
        bool never_empty = true;
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const Pin& pin = type.input(index);
            if (!pin.is_delayed) {
                const Netlist::Value& value = netlist_.values[inputs[index].value];
                all_single = all_single && value.single;
                never_empty = never_empty && (value.single || pin.single || pin.takes_empty);
                node.moving = node.moving || (value.node != none && netlist_.nodes[value.node].moving);
            }
        }
        for (const Pin& pin : type.outputs) {
            const Type carried = converts_to ? *converts_to : types_.resolve(item_, pin);
            const bool single = type.elementwise ? all_single : pin.single && (never_empty || is_handle(carried));
            netlist_.values.emplace_back(static_cast<std::uint32_t>(netlist_.nodes.size()), 0, carried, single);
        }
        if (!type.is_pure()) {
            node.key = key_for(type, type.outputs.empty() ? Type::any : netlist_.values[first_output].type);
        }
        netlist_.nodes.push_back(node);
        return first_output;
    }

    std::uint64_t key_for(const NodeType& type, Type carried) {
        // A name may hold a slash, so the path alone does not say which part of it is the node's own.
        const std::uint64_t place =
            hash(netlist_.path(item_), (std::uint64_t{pin_} << 8) | static_cast<std::uint8_t>(carried));
        const std::uint64_t key = hash(type.name, hash(outline_.node(item_).name, place));
        // The wires of a list can each have the same conversion.
        repeats_ = key == last_key_ ? repeats_ + 1 : 0;
        last_key_ = key;
        return key + repeats_;
    }

    Outline& outline_;
    const NodeType* solid_;
    const NodeType* sound_texture_;
    std::vector<std::uint32_t> order_;
    Inference types_;
    Netlist netlist_;
    std::vector<std::uint32_t> delays_;
    std::vector<Netlist::Input> inputs_;
    std::vector<std::uint32_t> unsound_; ///< Those of them that are set wrongly.
    std::map<std::tuple<const NodeType*, std::vector<bool>, std::vector<bool>>, const NodeType*> variants_;
    std::uint32_t item_ = 0; ///< The item and the pin that are being added.
    std::uint32_t pin_ = 0;
    std::uint64_t last_key_ = 0;
    std::uint32_t repeats_ = 0;
};

} // namespace

Netlist link(const show::Document& show, const Registry& registry, Library& library) {
    Outline outline(show, registry, library);
    return link(outline, registry);
}

Netlist link(Outline& outline, const Registry& registry) { return Linker(outline, registry).run(); }

} // namespace ghost::graph
