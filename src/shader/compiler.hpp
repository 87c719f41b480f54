#pragma once

#include "base/time.hpp"
#include "shader/effect.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace ghost::shader {

enum class Dialect : std::uint8_t {
    glsl_compute, ///< A whole compute shader for Vulkan 1.3, with no #include.
};

struct Source {
    std::string text;
    std::string name = "shader"; ///< What messages call it.
    Dialect dialect = Dialect::glsl_compute;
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

    /// Makes every running and later `compile` throw at once, so that quitting need not wait for one.
    void stop();

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace ghost::shader
