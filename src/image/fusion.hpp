#pragma once

#include "base/jobs.hpp"
#include "image/compositor.hpp"
#include "image/recipe.hpp"

#include <atomic>
#include <unordered_map>

namespace ghost::image {

struct FusedKernel {
    enum class State : std::uint8_t { idle, building, built, failed };

    Recipe recipe;
    std::atomic<State> state = State::idle;
    gpu::Pipeline pipeline; ///< Set once it is built.
    std::string failure;    ///< Set once it has failed, until that has been logged.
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
    /// How many kernels that no plan uses may wait in case one does again.
    static constexpr std::size_t spare_kernels = 256;

    void build(FusedKernel& kernel);
    void forget_unused();

    gpu::Gpu& gpu_;
    shader::Compiler& compiler_;
    std::function<void()> on_ready_;
    std::unordered_map<std::uint64_t, std::shared_ptr<FusedKernel>> kernels_;
    std::size_t forget_at_ = spare_kernels;
    std::atomic<bool> announcing_ = false;
    Jobs builders_;
    Jobs announcer_{1};
};

} // namespace ghost::image
