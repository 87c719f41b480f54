#pragma once

#include "editor/desk.hpp"

namespace ghost::editor {

/// The elements of a literal on a pin of this type, each as JSON: `[1, 0, 0]` is one vec3, or three numbers.
std::vector<std::string> elements_of(Value literal, Type type);
/// The literal for them.
std::string literal_of(std::span<const std::string> elements, Type type);

/// The field that suits one element of the pin, as wide as the item width. Returns its new JSON.
std::optional<std::string> edit_element(std::string_view name, const Pin& pin, Value element);
/// Bars that can be drawn over, for a spread of numbers.
std::optional<std::vector<double>> edit_bars(std::vector<double> numbers, const Pin& pin);
/// A strip of the colours, for a spread of them.
void draw_ramp(std::span<const std::string> colors);

} // namespace ghost::editor
