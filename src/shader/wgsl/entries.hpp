#pragma once

#include "shader/reflection.hpp"
#include "shader/wgsl/outline.hpp"

namespace ghost::shader::wgsl {

/// A module's entry points, each compiled by itself. The three lists run side by side.
struct Entries {
    /// Null for the first, if that is no entry of the file's and only names all that can be a pin, used or not.
    std::vector<const Declaration*> declarations;
    std::vector<Spirv> modules;
    std::vector<Reflection> reflections;
};

bool is_entry(const Declaration& declared, std::string_view stage);

/// In the order in which they run. Throws Error.
Entries compile_entries(const Outline& outline);

} // namespace ghost::shader::wgsl
