#include "shader/build.hpp"

#include "shader/glsl/front_end.hpp"
#include "shader/glsl/glslang.hpp"
#include "shader/run/trial.hpp"
#include "shader/spirv/harden.hpp"
#include "shader/spirv/surfaces.hpp"
#include "shader/wgsl/front_end.hpp"

#include <spirv-tools/libspirv.hpp>

namespace ghost::shader {
namespace {

/// Drivers may do anything at all with invalid SPIR-V.
void validate(const Spirv& words, const std::string& name) {
    std::string reason;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { reason += message; });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    if (!tools.Validate(words.data(), words.size(), options)) {
        fail("{} is not valid for Vulkan 1.3: {}", name, reason.substr(0, reason.find_last_not_of(" \n") + 1));
    }
}

void validate(const Effect& effect, const std::string& name) {
    const EffectPass* previous = nullptr;
    for (const EffectPass& pass : effect.passes) {
        for (const auto stage : {&EffectPass::vertex, &EffectPass::fragment, &EffectPass::compute}) {
            if (!(pass.*stage).empty() && (!previous || previous->*stage != pass.*stage)) {
                validate(pass.*stage, name);
            }
        }
        previous = &pass;
    }
}

} // namespace

Spirv build(const Source& source) {
    const glsl::Compiled compiled = glsl::run_glslang(source.text, source.name, glsl::Stage::compute, false);
    if (compiled.words.empty()) {
        throw Error(compiled.log);
    }
    validate(compiled.words, source.name);
    return compiled.words;
}

Effect build(const File& file, Files& files, const Device& device) {
    Effect effect = has_extension(file, ".wgsl") ? wgsl::translate(file) : glsl::translate(file, files);
    harden(effect, {file.name, device.features, device.deadlines});
    validate(effect, file.name);
    if (device.trial && !effect.surface) {
        run_trial(effect, device, file.name);
    }
    return effect;
}

Spirv build(const Linking& linking) {
    Spirv words = spirv::link_surfaces(linking.kernel, linking.surfaces);
    validate(words, "the surface shader");
    if (linking.device.trial) {
        run_trial(words, linking.device);
    }
    return words;
}

} // namespace ghost::shader
