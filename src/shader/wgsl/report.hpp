#pragma once

#include "shader/wgsl/outline.hpp"

namespace ghost::shader::wgsl {

/// Throws wgpu's report as an Error of one line, at the place that it points to, or else as `fail_near` does.
[[noreturn]] void fail_with_report(const Outline& outline, std::string_view report, Place otherwise);

/// Throws the message as an Error, at the first declaration that it names in quotes.
[[noreturn]] void fail_near(const Outline& outline, std::string_view message, Place otherwise);

} // namespace ghost::shader::wgsl
