#pragma once

#include "base/jobs.hpp"
#include "base/time.hpp"
#include "gpu/vulkan/compiler.hpp"

#include <exception>

namespace ghost::gpu {

/// The pool of pipelines, which are built in the background. It outlives devices. Any thread may call it.
class Pipelines {
public:
    Pipeline embedded(const Shader& shader);
    Pipeline embedded(const Raster& raster);
    Pipeline create(std::shared_ptr<const Recipe> recipe);
    /// Returns what must be kept until no frame uses the pipeline.
    std::shared_ptr<void> erase(Pipeline pipeline);

    /// Null while it is being built. Throws what its build threw.
    const Built* find(Pipeline pipeline);
    const Built* wait(Pipeline pipeline);
    void wait_for_all() { jobs_.wait(); }

    /// Drops every pipeline, and builds them again with this compiler unless it is null.
    void restart(std::shared_ptr<Compiler> compiler);

private:
    struct Entry {
        std::shared_ptr<const Recipe> recipe;
        std::shared_ptr<Built> built;
        std::exception_ptr failure;
        Clock::time_point retry_at = Clock::time_point::max(); ///< Until when the failure stands.
    };

    void build(Pipeline pipeline);

    // These need the mutex held.
    Pipeline add(std::shared_ptr<const Recipe> recipe);
    void start(Pipeline pipeline);
    const Built* result(Pipeline pipeline);

    std::mutex mutex_;
    std::condition_variable finished_;
    Pool<PipelineTag, Entry> pool_;
    std::vector<Pipeline> embedded_; ///< By Shader::index.
    std::vector<std::pair<Raster, Pipeline>> rasters_;
    std::shared_ptr<Compiler> compiler_;
    std::size_t unfinished_ = 0;
    Jobs jobs_; ///< Last, so that its threads end before the rest is destroyed.
};

} // namespace ghost::gpu
