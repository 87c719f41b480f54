#pragma once

#include "base/error.hpp"
#include "base/time.hpp"
#include "shader/effect.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace ghost::shader {

/// A whole compute shader in GLSL for Vulkan 1.3, with no #include.
struct Source {
    std::string text;
    std::string name = "shader"; ///< What messages call it.
};

/// What an effect is made for.
struct Device {
    std::uint32_t features = 0; ///< Bit `1 << f` for each gpu::Feature `f` that it has.
    bool trial = false;         ///< Whether the sandbox runs the effect once, on a device of its own.
    std::string gpu;            ///< Which device that is, as `--gpu` names it.
    std::uint64_t driver = 0;   ///< Gpu::driver, so that a trial counts for one driver only.
    bool deadlines = true;      ///< As HardenOptions::deadlines.
};

/// The one pass of an effect that is a surface shader.
struct SurfaceCode {
    std::uint32_t id = 0; ///< What the kernel calls it by.
    Spirv words;
};

/// A kernel of the engine's that includes shader/spirv/surface_port.glsl, and the shaders that it is to run.
struct Linking {
    Spirv kernel;
    std::vector<SurfaceCode> surfaces;
    Device device;
};

struct LoadOptions {
    std::string name; ///< What messages call the file. Its path if empty.
    Device device;
    bool live = false;    ///< Edits are expected: from now on one sandbox stays ready, with its trial device.
    std::stop_token stop; ///< Makes the load throw soon, as when a newer save supersedes it.
    std::optional<std::string> text; ///< The file as it was read earlier, to use in place of what it holds now.
};

/// A user's shader did not load.
class LoadError : public Error {
public:
    LoadError(const std::string& message, std::vector<std::string> tried)
        : Error(message), files_(std::make_shared<const std::vector<std::string>>(std::move(tried))) {}

    /// Those that were read or looked for, as absolute paths: a change to any may mend the shader.
    const std::vector<std::string>& files() const { return *files_; }

private:
    std::shared_ptr<const std::vector<std::string>> files_;
};

/// `ghostlight-sandbox`, in the `bin` folder that holds the running program or is beside its folder.
std::filesystem::path sandbox_program();

struct CompilerOptions {
    std::filesystem::path program = sandbox_program();
    Clock::duration time_limit = std::chrono::seconds(60); ///< For one shader.
    std::size_t memory_bytes = std::size_t{2} << 30;       ///< For one sandbox.
    std::size_t cache_bytes = std::size_t{256} << 20;
    unsigned most_sandboxes = 4;
};

/// Turns shaders into validated SPIR-V in other processes, which start when first needed, and keeps the results on
/// disk.
class Compiler {
public:
    explicit Compiler(CompilerOptions options = {});
    ~Compiler();

    /// Blocks, and may be called from many threads at once. Throws Error with the compiler's messages, or if it
    /// crashed, hung or ran out of memory; the next call is none the worse.
    Spirv compile(const Source& source);

    /// Likewise for a user's shader in any dialect, ready to run. Throws LoadError.
    Effect load(const std::filesystem::path& file, const LoadOptions& options = {});

    /// Likewise for a kernel with surface shaders in it. Throws Error.
    Spirv link(const Linking& linking);

    /// Makes every running and later call throw at once, so that quitting need not wait for one.
    void stop();

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace ghost::shader
