#pragma once

#include "base/disk_cache.hpp"
#include "gpu/vulkan/build.hpp"
#include "gpu/vulkan/tables.hpp"

#include <filesystem>
#include <mutex>

namespace ghost::gpu {

/// Builds one device's pipelines through a cache on disk. Any thread may call it.
class Compiler {
public:
    Compiler(SharedDevice device, std::shared_ptr<const Tables> tables);

    std::shared_ptr<Built> build(std::shared_ptr<const Recipe> recipe);
    /// Writes the cache if it has changed. A failure costs only time at the next start, so it is not reported.
    void save();

private:
    using Cache = Owned<VkPipelineCache, vkDestroyPipelineCache>;

    void load();
    Cache make_cache(std::string_view data) const;
    /// Empty if it cannot be had.
    std::string data_of(const Cache& cache) const;
    OwnedPipeline build_apart(const Built& built);

    SharedDevice device_;
    std::shared_ptr<const Tables> tables_;
    std::mutex mutex_;
    Cache cache_;
    std::filesystem::path file_;
    std::uint64_t saved_hash_ = 0;
    /// Users' shaders come and go, so each has an entry of its own, through which one process hands it to the next.
    DiskCache apart_;
};

} // namespace ghost::gpu
