#include "graph/inference.hpp"

#include "base/error.hpp"
#include "graph/literal.hpp"
#include "graph/subpatch.hpp"

#include <algorithm>

namespace ghost::graph {
namespace {

/// The type that can hold both.
Type widen(Type a, Type b) {
    b = b == Type::choice ? Type::integer : b;
    if (a == Type::any || b == Type::any || a == b) {
        return a == Type::any ? b : a;
    }
    return is_scalar(a) && is_scalar(b) ? Type::number : std::max(a, b);
}

const Pin& read_declaration(Outline& outline, std::uint32_t item) {
    const Outline::Source& source = outline.sources_of(item)[1];
    try {
        if (source.input != nullptr && (source.literal() == nullptr || source.input->list)) {
            fail("the type must be one name, and cannot be wired");
        }
        const View choice = read_literal(source.input, outline.items[item].type->inputs[1], Type::choice, "");
        return subpatch::declared_pin(static_cast<std::size_t>(choice.words[0]));
    } catch (const Error& error) {
        outline.report(item, source.input, error.what());
        return subpatch::declared_pin(0);
    }
}

} // namespace

Inference::Inference(Outline& outline, std::span<const std::uint32_t> order)
    : outline_(outline), generic_(outline.items.size(), Type::any), componentwise_(outline.items.size()) {
    std::vector<std::uint32_t> delays;
    for (const std::uint32_t item : order) {
        const NodeType* type = outline.items[item].type;
        if (type == nullptr) {
            continue;
        }
        if (type->name == subpatch::input) {
            generic_[item] = (declared_[item] = &read_declaration(outline, item))->type;
            continue;
        }
        componentwise_[item] = type->componentwise();
        update(item);
        if (type->late) {
            delays.push_back(item);
        }
    }
    if (!delays.empty()) {
        settle_cycles(std::move(delays));
    }
    std::ranges::replace(generic_, Type::any, Type::number);
}

bool Inference::update(std::uint32_t item) {
    const NodeType& type = *outline_.items[item].type;
    const auto sources = outline_.sources_of(item);
    const bool componentwise = componentwise_[item];
    Type wired = componentwise ? Type::number : Type::any;
    Type written = Type::any;
    bool any_wire = false;
    for (std::size_t pin = 0; pin < sources.size(); ++pin) {
        if (type.inputs[pin].type != (componentwise ? Type::number : Type::any)) {
            continue;
        }
        for (const Outline::Wire& wire : outline_.wires_of(sources[pin])) {
            const Type from = resolve(wire.item, outline_.items[wire.item].type->outputs[wire.output]);
            if (componentwise ? is_vector(from) : !is_handle(from) || type.name == subpatch::output) {
                wired = widen(wired, from);
            }
            any_wire = true;
        }
        if (const show::Input* literal = sources[pin].literal()) {
            const Type natural = natural_type(*literal);
            written = widen(written, !componentwise || is_vector(natural) ? natural : Type::any);
        }
    }
    // Wires decide. A literal still counts when it is wider: a cycle has nothing else to go by.
    const bool literal_counts = !any_wire || (!is_scalar(written) && (wired == Type::any || is_scalar(wired)));
    const Type before = generic_[item];
    generic_[item] = widen(widen(before, wired), literal_counts ? written : Type::any);
    return generic_[item] != before;
}

void Inference::settle_cycles(std::vector<std::uint32_t> pending) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> feeds; // From, to.
    for (std::uint32_t item = 0; item < outline_.items.size(); ++item) {
        for (const Outline::Source& source : outline_.sources_of(item)) {
            for (const Outline::Wire& wire : outline_.wires_of(source)) {
                feeds.emplace_back(wire.item, item);
            }
        }
    }
    std::ranges::sort(feeds);
    while (!pending.empty()) {
        const std::uint32_t item = pending.back();
        pending.pop_back();
        if (!declared_.contains(item) && update(item)) {
            for (auto feed = std::ranges::lower_bound(feeds, std::pair(item, 0U));
                 feed != feeds.end() && feed->first == item; ++feed) {
                pending.push_back(feed->second);
            }
        }
    }
}

const Pin& Inference::input_pin(std::uint32_t item, std::uint32_t input) const {
    const NodeType& type = *outline_.items[item].type;
    return type.name == subpatch::input ? *declared_.at(item) : type.inputs[input];
}

Type Inference::resolve(std::uint32_t item, const Pin& pin) const {
    return pin.type == Type::any || (componentwise_[item] && is_vector(generic_[item])) ? generic_[item] : pin.type;
}

} // namespace ghost::graph
