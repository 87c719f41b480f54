#pragma once

#include "shader/spirv/module.hpp"

namespace ghost::shader::spirv {

/// How a pass tells that its time is up.
enum class Guard : std::uint8_t { none, count, clock };

/// Copies functions and variables of frame.comp into a module, with all that they use.
class Frame {
public:
    /// Its descriptors are put from `first_binding` on.
    Frame(Module& module, Guard guard, std::uint32_t first_binding);

    /// The id in the module of what frame.comp calls `name`.
    Id take(std::string_view name) { return copy(find(name)); }
    /// What is taken from now on uses `id` where frame.comp uses `name`.
    void replace(std::string_view name, Id id) { copies_[find(name)] = id; }

    /// Appends a call of the function `name`, and returns its result.
    Id call(Code& code, std::string_view name, const Words& arguments = {});

    /// Makes the module's entry the function `name`, which calls the old one as `user`. If there is an `input`
    /// variable, its value is the argument.
    void enter_by(std::string_view name, Id input = 0);

private:
    Id find(std::string_view name) const;
    Id copy(Id id);
    Id copy_global(const Instruction& original);
    Id copy_function(const Function& original);
    Instruction translated(Instruction instruction);

    Module& module_;
    Module& source_;
    Guard guard_;
    std::uint32_t first_binding_;
    std::map<Id, Id> copies_;
};

} // namespace ghost::shader::spirv
