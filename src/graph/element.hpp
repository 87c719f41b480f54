#pragma once

#include "graph/spread.hpp"

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

/// How a node's function sees the elements on its pins.
namespace ghost::graph {

using Integer = std::int64_t;
using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;
using Vec4 = glm::dvec4;
using Color = glm::dvec4;
using Matrix = glm::dmat4;
using Text = std::string_view;

/// An element of an `any` pin, which can only be copied to an output.
struct Any {
    const View* view;
    std::size_t index;
};

/// Rounds towards zero. Saturates where doubles stop holding every integer, and NaN gives 0.
constexpr Integer to_integer(double number) {
    constexpr double exact = 9007199254740992.0;
    return number > -exact && number < exact ? static_cast<Integer>(number)
                                             : static_cast<Integer>(number > 0 ? exact : (number < 0 ? -exact : 0));
}

/// The words that a T takes: double, bool, Integer, an enum, a vector, a matrix or a Handle.
template <typename T>
constexpr std::uint32_t words_of = (sizeof(T) + sizeof(double) - 1) / sizeof(double);

/// These are copied by component, because a memcpy keeps the loop around it from vectorising.
template <typename T>
constexpr bool is_glm_vector = std::is_same_v<T, Vec2> || std::is_same_v<T, Vec3> || std::is_same_v<T, Vec4>;

template <typename T>
T load(const double* words) {
    if constexpr (std::is_same_v<T, double>) {
        return *words;
    } else if constexpr (std::is_same_v<T, bool>) {
        return *words != 0;
    } else if constexpr (std::is_same_v<T, Integer>) {
        return to_integer(*words);
    } else if constexpr (std::is_enum_v<T>) {
        return static_cast<T>(static_cast<int>(*words)); // A choice is always in range.
    } else if constexpr (is_glm_vector<T>) {
        return [=]<int... At>(std::integer_sequence<int, At...>) {
            return T(words[At]...);
        }(std::make_integer_sequence<int, T::length()>{});
    } else {
        static_assert(std::is_class_v<T> && sizeof(T) % sizeof(double) == 0);
        T value;
        std::memcpy(static_cast<void*>(&value), words, sizeof value);
        return value;
    }
}

template <typename T>
void store(double* words, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        *words = value ? 1.0 : 0.0;
    } else if constexpr (std::is_arithmetic_v<T>) {
        *words = static_cast<double>(value);
    } else if constexpr (is_glm_vector<T>) {
        [&]<int... At>(std::integer_sequence<int, At...>) {
            ((words[At] = value[At]), ...);
        }(std::make_integer_sequence<int, T::length()>{});
    } else {
        static_assert(std::is_class_v<T> && sizeof(T) % sizeof(double) == 0);
        std::memcpy(words, &value, sizeof value);
    }
}

/// A whole input spread.
template <typename T>
class In {
public:
    explicit In(const View& view) : view_(&view) {}

    std::size_t size() const { return view_->count; }
    const View& view() const { return *view_; }

    /// An index past the end wraps. The spread must not be empty.
    T operator[](std::size_t index) const {
        if (index >= size()) {
            index = size() == 1 ? 0 : index % size();
        }
        if constexpr (std::is_same_v<T, Any>) {
            return {view_, index};
        } else if constexpr (std::is_same_v<T, Text>) {
            return view_->string(index);
        } else {
            return load<T>(view_->words + (index * words_of<T>));
        }
    }

private:
    const View* view_;
};

/// An output spread, empty at first.
template <typename T>
class Out {
public:
    explicit Out(Spread& spread) : spread_(&spread) {}

    Spread& spread() const { return *spread_; }

    void push(const T& value) const {
        if constexpr (std::is_same_v<T, Any>) {
            spread_->append(*value.view, value.index, 1);
        } else if constexpr (std::is_same_v<T, Text>) {
            spread_->append(value);
        } else {
            store(spread_->append(), value);
        }
    }

    /// Makes the spread `element(0)` to `element(count - 1)`. Too many are refused before any is computed.
    void fill(Integer count, auto&& element) const {
        const std::size_t size = count < 0 ? 0 : count;
        if constexpr (std::is_same_v<T, Any> || std::is_same_v<T, Text>) {
            spread_->resize(size);
            spread_->clear();
            for (std::size_t index = 0; index < size; ++index) {
                push(element(index));
            }
        } else {
            double* words = spread_->resize(size);
            for (std::size_t index = 0; index < size; ++index) {
                store<T>(words + (index * words_of<T>), element(index));
            }
        }
    }

private:
    Spread* spread_;
};

} // namespace ghost::graph
