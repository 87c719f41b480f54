#pragma once

#include "shader/binder.hpp"
#include "shader/wgsl/outline.hpp"

namespace ghost::shader::wgsl {

/// Names the uniforms of a file's modules as their pins are to be called, and says what they and the textures mean.
class Pins {
public:
    /// Each field's path becomes its pin's name.
    Pins(const Outline& outline, std::span<Reflection> reflections);

    /// Gives inputs the kinds that comments ask for.
    void refine(std::vector<Input>& inputs) const;

    Meanings meanings;

private:
    void describe(const std::string& name, const Uniform& layout, const Declaration& declared);

    std::map<std::string, Input::Kind> kinds_;
};

} // namespace ghost::shader::wgsl
