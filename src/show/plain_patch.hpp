#pragma once

#include "show/patch.hpp"

namespace ghost::show {

/// As apply_patch, for checked JSON on one line that is no show. The Change has only its patch and its inverse.
Change patch_json(std::string& value, std::string_view patch, PatchKind kind);

} // namespace ghost::show
