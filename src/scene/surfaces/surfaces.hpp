#pragma once

#include "base/jobs.hpp"
#include "scene/table.hpp"
#include "shader/compiler.hpp"

#include <future>

namespace ghost::scene {

/// Users' surface shaders, and the kernels that have them linked in. A scene without any uses the plain kernels.
class Surfaces {
public:
    /// One version of a shader. It is linked in for as long as it is held.
    struct Code {
        shader::SurfaceCode code;
        bool in_use = false; ///< Set it before a material names the id.
        std::string error;   ///< Why it cannot be linked.
    };

    Surfaces(gpu::Gpu& gpu, shader::Compiler& compiler);
    ~Surfaces();

    /// Shared by all who give these words.
    std::shared_ptr<Code> offer(const shader::Spirv& words, const shader::Device& device);
    /// Whether a frame could use it without waiting. Unless `hurried`, this waits until that is so or it has an error.
    bool serves(const Code& code, bool hurried);

    /// These take any kernel, and whether the scene has surface shaders.
    bool ready(const gpu::Shader& plain, bool linked);
    gpu::Pipeline pipeline(const gpu::Shader& plain, bool linked);

    /// Room for two blocks of uniforms, the first of which is number `2 * handle.index`.
    Handle<Surfaces> add() { return places_.add(true); }
    void remove(Handle<Surfaces> place) { places_.erase(place); }
    /// Returns whether they have changed.
    bool set_block(std::uint32_t block, std::span<const std::byte> bytes);

    Table<vec4> parameters;

private:
    struct Build {
        std::vector<std::uint32_t> ids;
        std::future<shader::Spirv> words;
        gpu::Pipeline pipeline;
    };
    struct Kernel {
        const gpu::Shader* plain;
        const gpu::Shader* linkable;
        bool wanted = false; ///< Some scene has asked for it.
        Build current;
        Build next;
    };

    Kernel* want(const gpu::Shader& plain);
    bool lacks(const Kernel& kernel, bool only_in_use) const;
    void start(Kernel& kernel);
    /// Takes a kernel a step nearer to having every shader. If `waits`, that step is a whole build.
    void advance(Kernel& kernel, bool waits);

    gpu::Gpu& gpu_;
    shader::Compiler& compiler_;
    shader::Device device_;
    std::vector<std::weak_ptr<Code>> codes_;
    std::array<Kernel, 7> kernels_;
    Pool<Surfaces, bool> places_;
    Jobs jobs_{4};
};

} // namespace ghost::scene
