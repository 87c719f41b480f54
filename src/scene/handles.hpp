#pragma once

#include "base/pool.hpp"

/// What pins carry. A handle stays the same while the thing behind it changes, so that nothing downstream runs again.
namespace ghost::scene {

using MeshHandle = Handle<struct MeshTag>;
using MaterialHandle = Handle<struct MaterialTag>;
using ObjectHandle = Handle<struct ObjectTag>;

} // namespace ghost::scene
