// The only process that runs a shader compiler, so that no source can crash, hang or exhaust the engine.
#include "base/channel.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "shader/protocol.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>
#include <spirv-tools/libspirv.hpp>
#include <sys/resource.h>

#include <cstdlib>
#include <new>

namespace ghost::shader {
namespace {

std::string_view trimmed(std::string_view log) { return log.substr(0, log.find_last_not_of(" \n") + 1); }

Spirv compile_glsl(const Source& source, EShLanguage stage) {
    const char* text = source.text.data();
    const char* name = source.name.c_str();
    const int length = static_cast<int>(source.text.size());
    glslang::TShader shader(stage);
    shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_6);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDisplayErrorColumn);
    // This overload refuses #include, so a shader cannot read files.
    if (!shader.parse(GetDefaultResources(), 460, false, rules)) {
        fail("{}", trimmed(shader.getInfoLog()));
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) {
        fail("{}: {}", source.name, trimmed(program.getInfoLog()));
    }
    Spirv words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    return words;
}

/// Drivers may do anything at all with invalid SPIR-V.
void validate(const Spirv& words, const std::string& name) {
    std::string reason;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { reason += message; });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    if (!tools.Validate(words.data(), words.size(), options)) {
        fail("{} is not valid for Vulkan 1.3: {}", name, trimmed(reason));
    }
}

std::string answer(const Source& source) {
    try {
        const Spirv words = compile_glsl(source, EShLangCompute);
        validate(words, source.name);
        return protocol::compiled + std::string(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    } catch (const Error& error) {
        return protocol::refused + std::string(error.what());
    }
}

void serve(rlim_t memory_bytes) {
    const rlimit memory{memory_bytes, memory_bytes};
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_AS, &memory); // Fails only under a limit that is lower already.
    setrlimit(RLIMIT_CORE, &no_core_file);
    setpriority(PRIO_PROCESS, 0, 10); // The frame comes first.
    std::set_new_handler([] { std::_Exit(protocol::out_of_memory); });
    glslang::InitializeProcess();
    Channel channel{Descriptor(first_passed_descriptor)};
    // glslang's tables take 50 MB, so a sandbox that has been idle for a while ends. Another starts when needed.
    for (auto until = Clock::time_point::max(); const auto request = channel.receive(until);) {
        channel.send(answer(protocol::decode(*request)));
        channel.flush(Clock::time_point::max());
        until = Clock::now() + std::chrono::seconds(5);
    }
}

} // namespace
} // namespace ghost::shader

int main(int argc, char** argv) try {
    const rlim_t memory_bytes = argc == 2 ? std::strtoull(argv[1], nullptr, 10) : 0;
    if (memory_bytes == 0) {
        // The cache is keyed by this program's bytes, so naming the version here also makes it part of the key.
        fmt::println(stderr, "This is Ghostlight's shader compiler (glslang {}.{}.{}). ghostlight starts it by itself.",
                     GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
        return 2;
    }
    ghost::shader::serve(memory_bytes);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
