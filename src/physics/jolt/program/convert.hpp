#pragma once

#include "physics/jolt/machine.hpp"

#include <Jolt/Jolt.h> // Before any other of Jolt's headers.

namespace ghost::physics::jolt {

inline JPH::Vec3 theirs(glm::vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat theirs(glm::quat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }
inline glm::vec3 ours(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline glm::quat ours(JPH::Quat q) { return {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}; }

} // namespace ghost::physics::jolt
