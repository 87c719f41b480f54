#include "image/signature.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <string>

namespace ghost::image {
namespace {

Parameter parameter_of(std::string_view declaration) {
    using enum Parameter::Type;
    using Named = std::pair<std::string_view, Parameter>;
    constexpr std::uint32_t operand = Parameter::operand_words;
    constexpr auto types = std::to_array<Named>({{"Linear ", {linear, operand}},
                                                 {"Encoded ", {encoded, operand}},
                                                 {"Sampled ", {sampled, operand}},
                                                 {"ReadImage ", {texture, operand}},
                                                 {"Ramp ", {ramp, operand}},
                                                 {"float ", {real, 1}},
                                                 {"vec2 ", {real, 2}},
                                                 {"vec3 ", {real, 3}},
                                                 {"vec4 ", {real, 4}},
                                                 {"int ", {integer, 1}},
                                                 {"bool ", {boolean, 1}}});
    declaration.remove_prefix(std::min(declaration.find_first_not_of(" \n"), declaration.size()));
    for (const auto& [name, parameter] : types) {
        if (declaration.starts_with(name)) {
            return parameter;
        }
    }
    fail("an operator cannot take \"{}\"", declaration);
}

} // namespace

Signature::Signature(std::string_view function, std::string_view source) : name(function) {
    const std::size_t start = source.find(" " + std::string(name) + "(Pixel at");
    if (start == std::string_view::npos) {
        fail("there is no function {}(Pixel at, ...)", name);
    }
    const std::string_view before = source.substr(0, start);
    gives = before.ends_with("Encoded") ? Form::encoded : Form::linear;
    bulky = before.ends_with("BULKY Encoded") || before.ends_with("BULKY Linear");

    const std::string_view list = source.substr(start, source.find(')', start) - start);
    for (const auto declaration : list | std::views::split(',') | std::views::drop(1)) {
        parameters.push_back(parameter_of(std::string_view(declaration)));
    }
    for (const bool values : {true, false}) {
        value_words = words;
        for (Parameter& parameter : parameters) {
            if (parameter.is_value() == values) {
                parameter.offset = words;
                words += parameter.words;
            }
        }
    }
}

} // namespace ghost::image
