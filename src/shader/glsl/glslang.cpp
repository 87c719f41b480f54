#include "shader/glsl/glslang.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace ghost::shader::glsl {
namespace {

std::string trimmed(std::string_view log) { return std::string(log.substr(0, log.find_last_not_of(" \n") + 1)); }

} // namespace

Compiled run_glslang(const std::string& text, const std::string& name, Stage stage, bool lenient) {
    [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
    const EShLanguage language = std::array{EShLangVertex, EShLangFragment, EShLangCompute}[static_cast<int>(stage)];
    const char* texts = text.data();
    const char* names = name.c_str();
    const int length = static_cast<int>(text.size());
    glslang::TShader shader(language);
    shader.setStringsWithLengthsAndNames(&texts, &length, &names, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_6);
    if (lenient) {
        shader.setEnvInputVulkanRulesRelaxed();
        shader.setGlobalUniformBlockName(loose_block.data()); // NOLINT(bugprone-suspicious-stringview-data-usage)
        shader.setAutoMapBindings(true);
        shader.setAutoMapLocations(true);
    }
    const auto rules =
        static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                 (lenient ? EShMsgCascadingErrors | EShMsgSuppressWarnings : EShMsgDisplayErrorColumn));
    if (!shader.parse(GetDefaultResources(), 460, false, rules)) {
        return {.log = trimmed(shader.getInfoLog())};
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) || (lenient && !program.mapIO())) {
        return {.log = name + ": " + trimmed(program.getInfoLog())};
    }
    Compiled compiled;
    glslang::GlslangToSpv(*program.getIntermediate(language), compiled.words);
    return compiled;
}

} // namespace ghost::shader::glsl
