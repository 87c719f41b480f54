#include "gpu/vulkan/compiler.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"

#include <fmt/format.h>

#include <cstring>

namespace ghost::gpu {
namespace {

/// Drivers never drop entries, so a cache that has grown past this starts again.
constexpr std::size_t most_cache_bytes = std::size_t{64} << 20;

/// The file is a hash of the driver's bytes, then those bytes: drivers trust what they are given.
constexpr std::size_t hash_bytes = sizeof(std::uint64_t);

std::filesystem::path cache_file(const VkPhysicalDeviceProperties& device) {
    return cache_folder() / "pipelines" /
           fmt::format("{:04x}-{:04x}-{:016x}", device.vendorID, device.deviceID,
                       hash(std::as_bytes(std::span(device.pipelineCacheUUID)), device.driverVersion));
}

} // namespace

OwnedPipeline build_pipeline(const SharedDevice& device, VkPipelineLayout layout, VkPipelineCache cache,
                             std::span<const std::uint32_t> spirv) {
    constexpr const char* action = "build a pipeline";
    const VkShaderModuleCreateInfo code{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
    const Owned<VkShaderModule, vkDestroyShaderModule> shader(device, vkCreateShaderModule, code, action);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = shader.get(),
                                                     .pName = "main"},
                                           .layout = layout};
    const auto create = [cache](VkDevice handle, auto... rest) {
        return vkCreateComputePipelines(handle, cache, 1, rest...);
    };
    return {device, create, info, action};
}

Compiler::Compiler(SharedDevice device, std::shared_ptr<const Tables> tables)
    : device_(std::move(device)), tables_(std::move(tables)) {}

void Compiler::load() {
    const std::scoped_lock lock(mutex_);
    if (cache_.get() != nullptr) {
        return;
    }
    std::string stored;
    try {
        file_ = cache_file(device_->adapter.properties);
        stored = read_file(file_, most_cache_bytes);
    } catch (const Error&) {
        stored.clear();
    }
    VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (stored.size() > hash_bytes) {
        const std::string_view data = std::string_view(stored).substr(hash_bytes);
        if (const std::uint64_t sum = hash(data); std::memcmp(&sum, stored.data(), hash_bytes) == 0) {
            saved_hash_ = sum;
            info.initialDataSize = data.size();
            info.pInitialData = data.data();
        }
    }
    cache_ = {device_, vkCreatePipelineCache, info, "make the pipeline cache"};
}

OwnedPipeline Compiler::build(std::span<const std::uint32_t> spirv) {
    load();
    return build_pipeline(device_, tables_->layout(), cache_.get(), spirv);
}

void Compiler::save() {
    const std::scoped_lock lock(mutex_);
    std::size_t size = 0;
    if (cache_.get() == nullptr || device_->is_lost() ||
        vkGetPipelineCacheData(device_->handle, cache_.get(), &size, nullptr) != VK_SUCCESS) {
        return;
    }
    std::string stored(hash_bytes + size, '\0');
    if (vkGetPipelineCacheData(device_->handle, cache_.get(), &size, &stored[hash_bytes]) != VK_SUCCESS) {
        return; // Another build has added to it, and will save it.
    }
    stored.resize(hash_bytes + size);
    const std::uint64_t sum = hash(std::string_view(stored).substr(hash_bytes));
    if (sum == std::exchange(saved_hash_, sum)) {
        return;
    }
    std::memcpy(stored.data(), &sum, hash_bytes);
    try {
        std::filesystem::create_directories(file_.parent_path());
        write_file(file_, stored, Durability::crash);
    } catch (const std::runtime_error&) {
        saved_hash_ = 0;
    }
}

} // namespace ghost::gpu
