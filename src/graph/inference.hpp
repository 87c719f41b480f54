#pragma once

#include "graph/outline.hpp"

namespace ghost::graph {

/// Works out what each item's `any` pins carry, and which componentwise items work on vectors.
class Inference {
public:
    /// `order` is that of order_items.
    Inference(Outline& outline, std::span<const std::uint32_t> order);

    /// An input as declared; for a subpatch.input, the pin that it stands for.
    const Pin& input_pin(std::uint32_t item, std::uint32_t input) const;
    /// The type that one of the item's pins carries.
    Type resolve(std::uint32_t item, const Pin& pin) const;
    /// How many components a componentwise item works on at once; 1 for other items.
    std::uint32_t lanes(std::uint32_t item) const { return componentwise_[item] ? width(generic_[item]) : 1; }

private:
    /// Whether the pin has a say in the item's type.
    bool is_generic(std::uint32_t item, std::size_t pin) const;
    /// Widens the item's type to hold another, and returns whether it changed.
    bool absorb(std::uint32_t item, Type type);
    Type carried_by(const Outline::Wire& wire) const;
    void infer(std::uint32_t item);
    /// A delayed pin's wire may come from an item whose type was not known yet.
    void settle_cycles();

    Outline& outline_;
    std::vector<Type> generic_; ///< `any` while unknown.
    std::vector<bool> componentwise_;
    std::unordered_map<std::uint32_t, const Pin*> declared_;
};

} // namespace ghost::graph
