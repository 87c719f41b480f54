#pragma once

#include "gpu/vulkan/tables.hpp"

#include <filesystem>
#include <mutex>

namespace ghost::gpu {

OwnedPipeline build_pipeline(const SharedDevice& device, VkPipelineLayout layout, VkPipelineCache cache,
                             std::span<const std::uint32_t> spirv);

/// Builds one device's pipelines through a cache on disk. Any thread may call it.
class Compiler {
public:
    Compiler(SharedDevice device, std::shared_ptr<const Tables> tables);

    OwnedPipeline build(std::span<const std::uint32_t> spirv);
    /// Writes the cache if it has changed. A failure costs only time at the next start, so it is not reported.
    void save();

private:
    void load();

    SharedDevice device_;
    std::shared_ptr<const Tables> tables_;
    std::mutex mutex_;
    Owned<VkPipelineCache, vkDestroyPipelineCache> cache_;
    std::filesystem::path file_;
    std::uint64_t saved_hash_ = 0;
};

} // namespace ghost::gpu
