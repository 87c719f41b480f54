#pragma once

#include "base/pool.hpp"

namespace ghost::audio {

/// What a sound pin carries. It changes whenever the sound does, so that what is downstream runs again.
/// One that names nothing is silence.
using Wire = Handle<struct SoundTag>;

} // namespace ghost::audio
