#pragma once

#include "shader/effect.hpp"
#include "shader/run/job.hpp"

#include <string_view>

namespace ghost::shader {

/// One of ISF's size expressions: numbers, $WIDTH, $HEIGHT and inputs, with + - * / % ** and the usual functions.
class Formula {
public:
    /// Throws Error, saying what it does not understand.
    Formula(std::string_view text, const Effect& effect);

    double evaluate(const Effect& effect, const Job& job, Size picture) const;

private:
    struct Step {
        enum class Kind : std::uint8_t { number, width, height, input, apply };

        Kind kind;
        double number = 0;
        std::uint32_t count = 0; ///< Of the arguments, or the input's index.
        double (*function)(double, double) = nullptr;
    };
    class Parser;

    std::vector<Step> steps_; ///< For a stack machine.
};

} // namespace ghost::shader
