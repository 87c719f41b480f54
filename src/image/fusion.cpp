#include "image/fusion.hpp"

#include "base/hash.hpp"
#include "base/log.hpp"
#include "gpu/gpu.hpp"
#include "image/operator.hpp"
#include "shader/compiler.hpp"

namespace ghost::image {
namespace {

std::uint64_t key_of(const Recipe& recipe) {
    static_assert(std::has_unique_object_representations_v<Recipe::Operand>);
    const std::uint64_t seed = (recipe.block * 2) + (recipe.linearize ? 1 : 0);
    return hash(std::as_bytes(std::span(recipe.operands)), hash(std::as_bytes(std::span(recipe.steps)), seed));
}

} // namespace

Fusion::Fusion(gpu::Gpu& gpu, shader::Compiler& compiler, std::function<void()> on_ready)
    : gpu_(gpu), compiler_(compiler), on_ready_(on_ready ? std::move(on_ready) : [] {}) {}

Fusion::~Fusion() {
    builders_.wait();
    forget_unused();
}

void Fusion::forget_unused() {
    std::erase_if(kernels_, [&](const auto& entry) {
        const bool unused = entry.second.use_count() == 1;
        if (unused && entry.second->state == FusedKernel::State::built) {
            gpu_.destroy(entry.second->pipeline);
        }
        return unused;
    });
    forget_at_ = (kernels_.size() * 2) + spare_kernels;
}

std::shared_ptr<FusedKernel> Fusion::find(const Recipe& recipe) {
    const std::uint64_t key = key_of(recipe);
    if (!kernels_.contains(key)) {
        if (kernels_.size() >= forget_at_) {
            forget_unused();
        }
        kernels_[key] = std::make_shared<FusedKernel>(recipe);
    }
    return kernels_[key];
}

FusedKernel::State Fusion::want(const std::shared_ptr<FusedKernel>& kernel) {
    if (kernel->state == FusedKernel::State::idle) {
        kernel->state = FusedKernel::State::building;
        builders_.add([this, kernel] {
            build(*kernel);
            on_ready_();
        });
    }
    const FusedKernel::State state = kernel->state;
    if (state == FusedKernel::State::failed && !kernel->failure.empty()) { // Here, so that quitting says nothing.
        log::warning("{} image operators will run unfused: {}", kernel->recipe.steps.size(),
                     std::exchange(kernel->failure, {}));
    }
    return state;
}

void Fusion::build(FusedKernel& kernel) {
    try {
        constexpr const char* name = "fused image kernel";
        kernel.pipeline = gpu_.create_pipeline(name, compiler_.compile({with_includes(kernel.recipe.glsl()), name}));
        gpu_.wait_for_pipelines();
        gpu_.ready(kernel.pipeline); // Throws if the driver refused it.
        kernel.state = FusedKernel::State::built;
    } catch (const gpu::DeviceLost&) { // The pipeline comes back with the device.
        kernel.state = FusedKernel::State::built;
    } catch (const gpu::OutOfMemory&) { // Or with the memory.
        kernel.state = FusedKernel::State::built;
    } catch (const std::exception& error) {
        kernel.failure = error.what();
        kernel.state = FusedKernel::State::failed;
    }
}

void Fusion::wait() {
    builders_.wait();
    gpu_.wait_for_pipelines();
}

void Fusion::announce_pipelines() {
    if (!announcing_.exchange(true)) {
        announcer_.add([this] {
            announcing_ = false;
            gpu_.wait_for_pipelines();
            on_ready_();
        });
    }
}

} // namespace ghost::image
