#include "graph/conversions.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"
#include "graph/declare.hpp"

#include <cmath>
#include <utility>

namespace ghost::graph::conversions {
namespace {

using namespace pin;

/// A conversion's name is part of the key of its state, and its pins have none.
template <typename Function>
const NodeType* pure(const Pin& from, const Pin& to, Function function) {
    static const NodeType type = map("convert", "", {from}, {to}, function);
    return &type;
}

template <typename Function>
const NodeType* impure(std::string_view name, const Pin& to, Function function) {
    static const NodeType type = each(name, "", {number("")}, {to}, function);
    return &type;
}

std::optional<const NodeType*> from_scalar(Type from, Type to) {
    static const NodeType wrap = map("convert", "", {number(""), number("")}, {integer("")},
                                     [](Integer x, Integer count) { return ((x % count) + count) % count; });
    switch (to) {
    case Type::number:
        return nullptr;
    case Type::integer:
        return from != Type::number ? nullptr : pure(number(""), integer(""), [](double x) {
            return std::floor(x + 1e-9); // 0.29 × 100 is 29.
        });
    case Type::boolean:
        return from == Type::trigger ? nullptr : pure(number(""), boolean(""), [](bool x) { return x; });
    case Type::trigger:
        return impure("rise", trigger(""), [](bool& was, bool x) { return !std::exchange(was, x) && x; });
    case Type::choice:
        return &wrap;
    case Type::vec2:
        return pure(number(""), vec2(""), [](double x) { return Vec2(x); });
    case Type::vec3:
        return pure(number(""), vec3(""), [](double x) { return Vec3(x); });
    case Type::vec4:
        return pure(number(""), vec4(""), [](double x) { return Vec4(x); });
    case Type::color:
        return pure(number(""), color(""), [](double x) { return Color(x, x, x, 1); });
    case Type::string:
        if (from == Type::boolean) {
            return impure("spell", string(""), [](bool x, Out<Text> out) { out.push(x ? "true" : "false"); });
        }
        return impure("print", string(""), [](double x, Out<Text> out) {
            std::array<char, 32> digits{};
            out.push({digits.data(), fmt::format_to_n(digits.data(), digits.size(), "{}", x).out});
        });
    default:
        return std::nullopt;
    }
}

std::optional<const NodeType*> between_vectors(Type from, Type to) {
    if (width(from) == width(to)) {
        return nullptr;
    }
    switch (to) {
    case Type::vec2:
        return from == Type::vec3 ? pure(vec3(""), vec2(""), [](Vec3 v) { return Vec2(v); })
                                  : pure(vec4(""), vec2(""), [](Vec4 v) { return Vec2(v); });
    case Type::vec3:
        return from == Type::vec2 ? pure(vec2(""), vec3(""), [](Vec2 v) { return Vec3(v, 0); })
                                  : pure(vec4(""), vec3(""), [](Vec4 v) { return Vec3(v); });
    case Type::vec4:
        return from == Type::vec2 ? pure(vec2(""), vec4(""), [](Vec2 v) { return Vec4(v, 0, 0); })
                                  : pure(vec3(""), vec4(""), [](Vec3 v) { return Vec4(v, 0); });
    default:
        return from == Type::vec2 ? pure(vec2(""), color(""), [](Vec2 v) { return Color(v, 0, 1); })
                                  : pure(vec3(""), color(""), [](Vec3 v) { return Color(v, 1); });
    }
}

Integer choice_named(Text name, const In<Text>& choices) {
    for (std::size_t index = 0; index < choices.size(); ++index) {
        if (choices[index] == name) {
            return static_cast<Integer>(index);
        }
    }
    Nearest nearest(name);
    for (std::size_t index = 0; index < choices.size(); ++index) {
        nearest.offer(choices[index]);
    }
    fail("there is no choice \"{}\"{}", name, nearest.hint());
}

} // namespace

std::optional<const NodeType*> between(Type from, Type to) {
    if (from == to && to != Type::choice) {
        return nullptr;
    }
    if (is_scalar(from)) {
        return from_scalar(from, to);
    }
    if (is_vector(from) && is_vector(to)) {
        return between_vectors(from, to);
    }
    if (from == Type::string && to == Type::choice) {
        static const NodeType type = node("choose", "", {string(""), string("")}, {integer("")},
                                          [](In<Text> names, In<Text> choices, Out<Integer> out) {
                                              out.fill(static_cast<Integer>(names.size()), [&](std::size_t index) {
                                                  return choice_named(names[index], choices);
                                              });
                                          });
        return &type;
    }
    return std::nullopt;
}

const NodeType& join() {
    static const NodeType type =
        node("join", "", {any("").may_be_empty()}, {any("")}, [](Context& context, In<Any>, Out<Any> out) {
            for (const View& input : context.inputs) {
                out.spread().append(input, 0, input.count);
            }
        });
    return type;
}

const NodeType& locate() {
    static const NodeType type =
        each("locate", "", {string(""), string("")}, {string("")}, [](Text path, Text folder, Out<Text> out) {
            out.push(path.empty() || path.starts_with('/') ? "" : folder);
            out.spread().extend(path);
        });
    return type;
}

} // namespace ghost::graph::conversions
