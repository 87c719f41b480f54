#pragma once

#include "scene/records.h"

#include <glm/mat4x4.hpp>

#include <algorithm>
#include <cstring>

/// From the CPU's doubles to the GPU's records.
namespace ghost::scene {

/// NaN counts as 0, and huge numbers as ±1e9, so that whatever a show computes the shaders' sums stay finite.
inline float narrow(double number) { return number == number ? static_cast<float>(std::clamp(number, -1e9, 1e9)) : 0; }

inline vec3 narrow(const glm::dvec3& v) { return {narrow(v.x), narrow(v.y), narrow(v.z)}; }
inline vec4 narrow(const glm::dvec4& v) { return {narrow(v.x), narrow(v.y), narrow(v.z), narrow(v.w)}; }

inline Affine narrow(const glm::dmat4& m) {
    const auto row = [&](int at) { return narrow(glm::dvec4(m[0][at], m[1][at], m[2][at], m[3][at])); };
    return {row(0), row(1), row(2)};
}

/// Records have no padding, and a change of any bit is to be sent.
template <typename Record>
bool same_bits(const Record& a, const Record& b) {
    return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof a) == 0;
}

/// The transform of what stands at `from` and looks along `ahead`, with its y as near to `up` as can be.
glm::dmat4 looking(glm::dvec3 from, glm::dvec3 ahead, glm::dvec3 up = {0, 1, 0});

} // namespace ghost::scene
