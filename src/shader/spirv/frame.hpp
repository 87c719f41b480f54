#pragma once

#include "shader/spirv/linker.hpp"

namespace ghost::shader::spirv {

/// How a pass tells that its time is up. With a `budget`, each invocation has one quantum and no more.
enum class Guard : std::uint8_t { none, count, clock, budget };

/// Puts parts of frame.comp round a module.
class Frame : public Linker {
public:
    /// Its descriptors are put from `first_binding` on.
    Frame(Module& module, Guard guard, std::uint32_t first_binding);

    /// Appends a call of the function `name`, and returns its result.
    Id call(Code& code, std::string_view name, const Words& arguments = {});

    /// Makes the module's entry the function `name`, which calls the old one as `user`. If there is an `input`
    /// variable, its value is the argument.
    void enter_by(std::string_view name, Id input = 0);

private:
    Guard guard_;
};

} // namespace ghost::shader::spirv
