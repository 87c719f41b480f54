#pragma once

#include "shader/effect.hpp"

#include <string_view>

struct WGPUShaderModuleImpl;

namespace ghost::shader::wgsl {

/// What wgpu said of a shader that it would not take, in its own words and layout.
struct Refusal {
    std::string report;
};

/// A module as naga, the compiler inside wgpu, has read it. The first one loads wgpu, which then stays. For one thread
/// only. Everything here throws Refusal, or Error if wgpu cannot be loaded.
class Naga {
public:
    /// `text` must be UTF-8.
    explicit Naga(std::string_view text);
    Naga(const Naga&) = delete;
    Naga& operator=(const Naga&) = delete;
    ~Naga();

    // These have one entry each, with debug names, and with the bindings that it uses renumbered.
    Spirv compute(std::string_view entry) const;
    /// The entry's inputs must be among the outputs of the only vertex entry in `feeder`.
    Spirv fragment(std::string_view entry, const Naga& feeder) const;

private:
    WGPUShaderModuleImpl* module_ = nullptr;
};

} // namespace ghost::shader::wgsl
