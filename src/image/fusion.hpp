#pragma once

#include "base/jobs.hpp"
#include "image/compositor.hpp"
#include "image/recipe.hpp"

#include <atomic>
#include <optional>
#include <unordered_map>

namespace ghost::image {

struct FusedKernel {
    enum class State : std::uint8_t { idle, building, built, failed };

    Recipe recipe;
    std::atomic<State> state = State::idle;
    gpu::Pipeline pipeline; ///< Set once it is built.
};

/// Builds fused kernels in the background, and remembers them by their recipes.
class Fusion {
public:
    Fusion(gpu::Gpu& gpu, shader::Compiler& compiler, std::function<void()> on_ready);
    ~Fusion();

    std::shared_ptr<FusedKernel> find(const Recipe& recipe);
    /// Starts the kernel if need be, and returns its state.
    FusedKernel::State want(const std::shared_ptr<FusedKernel>& kernel);
    /// Until every kernel that was wanted is built or has failed, and every other pipeline too.
    void wait();
    /// Calls `on_ready` once the pipelines that the GPU layer is now building have arrived.
    void announce_pipelines();

private:
    void build(FusedKernel& kernel);
    void forget_unused();

    gpu::Gpu& gpu_;
    shader::Compiler& compiler_;
    std::function<void()> on_ready_;
    std::unordered_map<std::uint64_t, std::shared_ptr<FusedKernel>> kernels_;
    std::size_t forget_at_;
    std::atomic<bool> announcing_ = false;
    std::optional<Jobs> builders_{std::in_place};
    Jobs announcer_{1};
};

} // namespace ghost::image
