#pragma once

#include "base/jobs.hpp"
#include "base/time.hpp"
#include "gpu/shader.hpp"
#include "gpu/vulkan/compiler.hpp"

#include <exception>

namespace ghost::gpu {

/// The pool of compute pipelines, which are built in the background. It outlives devices. Any thread may call it.
class Pipelines {
public:
    Pipeline embedded(const Shader& shader);
    Pipeline create(std::string_view name, std::vector<std::uint32_t> spirv);
    /// Returns what must be kept until no frame uses the pipeline.
    std::shared_ptr<void> erase(Pipeline pipeline);

    /// Null while it is being built. Throws what its build threw.
    VkPipeline find(Pipeline pipeline);
    VkPipeline wait(Pipeline pipeline);
    void wait_for_all() { jobs_.wait(); }

    /// Drops every pipeline, and builds them again with this compiler unless it is null.
    void restart(std::shared_ptr<Compiler> compiler);

private:
    struct Source {
        std::string name;
        std::span<const std::uint32_t> words;
        std::vector<std::uint32_t> storage; ///< Empty for an embedded shader.
    };
    struct Entry {
        std::shared_ptr<const Source> source;
        OwnedPipeline built;
        std::exception_ptr failure;
        Clock::time_point retry_at = Clock::time_point::max(); ///< Until when the failure stands.
    };

    void build(Pipeline pipeline);

    // These need the mutex held.
    Pipeline add(std::shared_ptr<const Source> source);
    void start(Pipeline pipeline);
    VkPipeline result(Pipeline pipeline);

    std::mutex mutex_;
    std::condition_variable finished_;
    Pool<PipelineTag, Entry> pool_;
    std::vector<Pipeline> embedded_; ///< By Shader::index.
    std::shared_ptr<Compiler> compiler_;
    std::size_t unfinished_ = 0;
    Jobs jobs_; ///< Last, so that its threads end before the rest is destroyed.
};

} // namespace ghost::gpu
