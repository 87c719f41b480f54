#include "graph/literal.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>

namespace ghost::graph {
namespace {

using Form = show::Input::Form;

std::string_view expected(Type type) {
    switch (type) {
    case Type::number:
        return "a number";
    case Type::integer:
        return "a whole number";
    case Type::boolean:
    case Type::trigger:
        return "true or false";
    case Type::choice:
        return "the name of a choice";
    case Type::vec2:
        return "a vec2 such as [0, 1]";
    case Type::vec3:
        return "a vec3 such as [0, 1, 0]";
    case Type::vec4:
        return "a vec4 such as [0, 1, 0, 1]";
    case Type::color:
        return R"(a color such as [1, 0.5, 0], [1, 0.5, 0, 1] or "#ff8000")";
    case Type::matrix:
        return "a matrix of 16 numbers";
    case Type::string:
        return "a string";
    default:
        return R"(a wire such as {"from": "node"})";
    }
}

[[noreturn]] void refuse(Type type, std::string_view found) { fail("expected {}, not {}", expected(type), found); }

void append_default(const Pin& pin, Type type, Spread& spread) {
    if (type == Type::string) {
        spread.append(pin.text);
        return;
    }
    double* words = spread.append();
    for (std::uint32_t at = 0; at < width(type); ++at) {
        words[at] = type == Type::matrix ? (at % 5 == 0 ? 1 : 0) : pin.value[at];
    }
}

/// The index of the choice that goes by this number, for a pin whose text lists a number for each.
double numbered_choice(double number, const Pin& pin) {
    auto numbers = pin.text | std::views::split(' ');
    const auto found =
        std::ranges::find(numbers, fmt::to_string(number), [](auto part) { return std::string_view(part); });
    if (found == numbers.end()) {
        fail("there is no choice {}; there are {}, or by number {}", number, fmt::join(pin.choices, ", "), pin.text);
    }
    return static_cast<double>(std::ranges::distance(numbers.begin(), found));
}

void append_scalar(double number, const Pin& pin, Type type, Spread& spread) {
    if (type == Type::choice && !pin.text.empty()) {
        number = numbered_choice(number, pin);
    }
    if (pin.limited && (number < pin.low || number > pin.high)) {
        fail("{} is outside the limits of {} to {}", number, pin.low, pin.high);
    }
    if ((type == Type::integer || type == Type::choice) && number != std::floor(number)) {
        refuse(type, fmt::to_string(number));
    }
    if (type == Type::choice && (number < 0 || number >= static_cast<double>(pin.choices.size()))) {
        fail("there is no choice {}; there are {}", number, fmt::join(pin.choices, ", "));
    }
    *spread.append() = (type == Type::boolean || type == Type::trigger) && number != 0 ? 1 : number;
}

/// A bare number stands for all components, or for a grey; a colour may leave out its alpha.
void append_vector(std::span<const double> row, bool bare, const Pin& pin, Type type, Spread& spread) {
    const std::uint32_t size = width(type);
    if (bare ? type == Type::matrix : row.size() != size && (type != Type::color || row.size() != 3)) {
        refuse(type, bare ? "one number" : fmt::format("a list of {}", row.size()));
    }
    double* words = spread.append();
    for (std::uint32_t at = 0; at < size; ++at) {
        words[at] = type == Type::color && at == 3 && row.size() != 4 ? 1 : row[bare ? 0 : at];
        if (pin.limited && (words[at] < pin.low || words[at] > pin.high)) {
            fail("{} is outside the limits of {} to {}", words[at], pin.low, pin.high);
        }
    }
}

void append_numbers(const show::Input& input, const Pin& pin, Type type, Spread& spread) {
    if (input.numbers.empty() && input.row_ends.empty()) {
        return;
    }
    const bool booleans = input.form == Form::booleans;
    if (type == Type::string || is_handle(type) || (booleans && (!is_scalar(type) || type == Type::choice))) {
        refuse(type, booleans ? "true or false" : (input.list ? "a list of numbers" : "a number"));
    }
    if (is_scalar(type)) {
        if (!input.row_ends.empty()) {
            refuse(type, "a list of lists");
        }
        for (const double number : input.numbers) {
            append_scalar(number, pin, type, spread);
        }
    } else if (input.row_ends.empty()) {
        append_vector(input.numbers, !input.list, pin, type, spread);
    } else {
        std::uint32_t begin = 0;
        for (const std::uint32_t end : input.row_ends) {
            append_vector(input.numbers.subspan(begin, end - begin), false, pin, type, spread);
            begin = end;
        }
    }
}

/// Reads #rgb, #rgba, #rrggbb or #rrggbbaa.
bool append_hex_color(std::string_view text, Spread& spread) {
    const std::size_t digits = text.size() - 1;
    if (!text.starts_with('#') || (digits != 3 && digits != 4 && digits != 6 && digits != 8)) {
        return false;
    }
    const std::size_t each = digits > 4 ? 2 : 1;
    double* words = spread.append();
    words[3] = 1;
    for (std::size_t channel = 0; channel < digits / each; ++channel) {
        const char* begin = &text[1 + (channel * each)];
        unsigned level = 0;
        if (std::from_chars(begin, begin + each, level, 16).ptr != begin + each) {
            return false;
        }
        words[channel] = level / (each == 2 ? 255.0 : 15.0);
    }
    return true;
}

void append_string(std::string_view text, const Pin& pin, Type type, std::string_view folder, Spread& spread) {
    if (type == Type::string) {
        if (pin.is_file && text.contains('\0')) {
            fail("a path cannot hold a NUL character");
        }
        spread.append(pin.is_file && !text.empty() && !text.starts_with('/') ? folder : "");
        spread.extend(text);
    } else if (type == Type::choice) {
        const auto found = std::ranges::find(pin.choices, text);
        if (found == pin.choices.end()) {
            Nearest nearest(text);
            std::ranges::for_each(pin.choices, [&](std::string_view choice) { nearest.offer(choice); });
            fail("\"{:.80}\" is not one of {}{}", text, fmt::join(pin.choices, ", "), nearest.hint());
        }
        *spread.append() = static_cast<double>(found - pin.choices.begin());
    } else if (type != Type::color || !append_hex_color(text, spread)) {
        refuse(type, fmt::format("the string \"{:.80}\"", text));
    }
}

} // namespace

Type natural_type(const show::Input& input) {
    if (input.form == Form::strings) {
        const auto is_color = [](std::string_view text) {
            Spread ignored(4);
            return append_hex_color(text, ignored);
        };
        return std::ranges::all_of(input.strings, is_color) ? Type::color : Type::string;
    }
    if (input.form == Form::booleans) {
        return Type::boolean;
    }
    for (const Type type : {Type::vec2, Type::vec3, Type::vec4, Type::matrix}) {
        if (!input.row_ends.empty() && input.row_ends[0] == width(type)) {
            return type;
        }
    }
    return Type::number;
}

View read_literal(const show::Input* input, const Pin& pin, Type type, std::string_view folder) {
    // On a componentwise node, only a list or a colour on a number pin is a vector. The rest fills every component.
    const bool widened =
        is_scalar(pin.type) && is_vector(type) &&
        (input == nullptr || pin.type != Type::number || (!input->list && input->form != Form::strings));
    const Type written = widened ? pin.type : type;

    thread_local Spread numbers;
    thread_local Spread strings(1, true);
    Spread& spread = written == Type::string ? strings : numbers;
    spread.clear();
    spread.regroup(width(written));
    if (input != nullptr && input->form == Form::other) {
        fail(R"(expected {}, a list of them, or a wire such as {{"from": "node"}})", expected(written));
    }
    if (input != nullptr && input->form == Form::strings) {
        for (const std::string_view text : input->strings) {
            append_string(text, pin, written, folder, spread);
        }
    } else if (input != nullptr) {
        append_numbers(*input, pin, written, spread);
    }
    if (input == nullptr || (pin.single && spread.view().count == 0)) {
        append_default(pin, written, spread);
    }
    if (widened) {
        const std::size_t count = spread.view().count;
        double* words = spread.resize(count * width(type));
        for (std::size_t at = count * width(type); at-- > 0;) {
            words[at] = words[at / width(type)];
        }
        spread.regroup(width(type));
    }
    View view = spread.view();
    view.count = pin.single ? 1 : view.count;
    return view;
}

} // namespace ghost::graph
