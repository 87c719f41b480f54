#pragma once

#include "shader/effect.hpp"

namespace ghost::shader {

struct HardenOptions {
    std::string name = "shader"; ///< What messages call the file.
    std::uint32_t features = 0;  ///< As Device::features.
    bool deadlines = true;       ///< Only the benchmark that measures their cost goes without.
};

/// The passes that every dialect shares, which turn a front end's effect into one that a Runner takes. It is for the
/// sandbox, since bad SPIR-V may crash it, and its result is yet to be validated. Throws Error for a shader that cannot
/// be made safe.
void harden(Effect& effect, const HardenOptions& options);

} // namespace ghost::shader
