#pragma once

#include "shader/spirv/module.hpp"

namespace ghost::shader::spirv {

/// The function or global variable that GLSL called `name`, or 0.
Id named(const Module& module, std::string_view name);

/// Copies functions and variables from one module into another, with all that they use.
class Linker {
public:
    /// The source's descriptors are put from `first_binding` on.
    Linker(Module& module, Module& source, std::uint32_t first_binding = 0)
        : module_(module), source_(source), first_binding_(first_binding) {}

    /// The id in the module of what the source calls `name`.
    Id take(std::string_view name) { return copy(find(name)); }
    Id copy(Id id);
    /// What is taken from now on uses `id` where the source uses `name`.
    void replace(std::string_view name, Id id) { replace(find(name), id); }
    void replace(Id original, Id id) { copies_[original] = id; }

protected:
    Module& module_;

private:
    Id find(std::string_view name) const;
    Id copy_global(const Instruction& original);
    Id copy_function(const Function& original);
    Instruction translated(Instruction instruction);

    Module& source_;
    std::uint32_t first_binding_;
    std::map<Id, Id> copies_;
};

} // namespace ghost::shader::spirv
