#pragma once

#include "shader/binder.hpp"
#include "shader/wgsl/outline.hpp"

/// What the comments on a declaration say of it. docs/wgsl.md has the forms; any other comment says nothing.
namespace ghost::shader::wgsl {

struct PinNote {
    std::vector<double> numbers;
    std::optional<std::pair<double, double>> range;
    std::optional<Input::Kind> kind;
};

PinNote pin_note(const Declaration& uniform);
Sampling sampling_note(const Declaration& sampler);
/// The one to three numbers of `keyword 64x32`, with 1 for those left out.
std::optional<std::array<std::uint32_t, 3>> counts_note(const Declaration& declared, std::string_view keyword);
/// The name in `reads NAME`, or "".
std::string reads_note(const Declaration& texture);

} // namespace ghost::shader::wgsl
