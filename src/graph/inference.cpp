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
    bool any_delay = false;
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
        generic_[item] = componentwise_[item] ? Type::number : Type::any;
        infer(item);
        any_delay = any_delay || type->late;
    }
    if (any_delay) {
        settle_cycles();
    }
    std::ranges::replace(generic_, Type::any, Type::number);
}

bool Inference::is_generic(std::uint32_t item, std::size_t pin) const {
    return !declared_.contains(item) &&
           outline_.items[item].type->inputs[pin].type == (componentwise_[item] ? Type::number : Type::any);
}

bool Inference::absorb(std::uint32_t item, Type type) {
    if (componentwise_[item] ? !is_vector(type)
                             : is_handle(type) && outline_.items[item].type->name != subpatch::output) {
        return false;
    }
    const Type before = generic_[item];
    generic_[item] = widen(before, type);
    return generic_[item] != before;
}

Type Inference::carried_by(const Outline::Wire& wire) const {
    return resolve(wire.item, outline_.items[wire.item].type->outputs[wire.output]);
}

void Inference::infer(std::uint32_t item) {
    const auto sources = outline_.sources_of(item);
    for (std::size_t pin = 0; pin < sources.size(); ++pin) {
        if (!is_generic(item, pin)) {
            continue;
        }
        for (const Outline::Wire& wire : outline_.wires_of(sources[pin])) {
            absorb(item, carried_by(wire));
        }
        if (const show::Input* literal = sources[pin].literal()) {
            absorb(item, natural_type(*literal));
        }
    }
}

void Inference::settle_cycles() {
    struct Feed {
        Outline::Wire from;
        std::uint32_t to;
    };
    const auto source_item = [](const Feed& feed) { return feed.from.item; };
    std::vector<Feed> feeds;
    for (std::uint32_t item = 0; item < outline_.items.size(); ++item) {
        const auto sources = outline_.sources_of(item);
        for (std::size_t pin = 0; pin < sources.size(); ++pin) {
            for (const Outline::Wire& wire :
                 outline_.wires_of(is_generic(item, pin) ? sources[pin] : Outline::Source{})) {
                feeds.push_back({wire, item});
            }
        }
    }
    std::ranges::sort(feeds, {}, source_item);
    for (std::vector<Feed> pending = feeds; !pending.empty();) {
        const Feed feed = pending.back();
        pending.pop_back();
        if (absorb(feed.to, carried_by(feed.from))) {
            pending.append_range(std::ranges::equal_range(feeds, feed.to, {}, source_item));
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
