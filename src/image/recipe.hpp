#pragma once

#include "image/signature.hpp"

#include <string>

namespace ghost::image {

/// How a stage gets at one of its inputs.
enum class Access : std::uint8_t {
    member,    ///< It is computed by the same kernel.
    constant,  ///< It is one colour.
    direct,    ///< It is in memory, and has the same size.
    stretched, ///< It is in memory, and linear. It has another size, or is read anywhere.
    any,       ///< The operand's words say which of the last three.
};

/// All that the code of a kernel depends on. Its words are those of each step in turn.
struct Recipe {
    struct Operand {
        Access access;
        Form form;            ///< In memory.
        std::uint16_t source; ///< The step that computes it, or the first operand that reads the same image.
    };

    std::vector<const Signature*> steps; ///< The last is stored.
    std::vector<Operand> operands;       ///< One for each Linear or Encoded parameter of each step.
    bool linearize = false;              ///< Whether the result of several steps is encoded, and is stored as linear.
    std::uint32_t block = 1;             ///< A thread draws a square of pixels this wide.

    /// For one operator, however its inputs come.
    static Recipe alone(const Signature& op);

    /// A compute shader, whose #includes are rooted at src/.
    std::string glsl() const;
};

} // namespace ghost::image
