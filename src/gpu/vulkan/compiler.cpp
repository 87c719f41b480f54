#include "gpu/vulkan/compiler.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "gpu/vulkan/descriptors.hpp"

#include <fmt/format.h>

#include <cstring>

namespace ghost::gpu {
namespace {

/// Drivers never drop entries, so a cache that has grown past this starts again.
constexpr std::size_t most_cache_bytes = std::size_t{64} << 20;

constexpr std::size_t most_bytes_apart = std::size_t{256} << 20;

/// The file is a hash of the driver's bytes, then those bytes: drivers trust what they are given.
constexpr std::size_t hash_bytes = sizeof(std::uint64_t);

std::string driver_name(const VkPhysicalDeviceProperties& device) {
    return fmt::format("{:04x}-{:04x}-{:016x}", device.vendorID, device.deviceID,
                       hash(std::as_bytes(std::span(device.pipelineCacheUUID)), device.driverVersion));
}

} // namespace

Compiler::Compiler(SharedDevice device, std::shared_ptr<const Tables> tables)
    : device_(std::move(device)), tables_(std::move(tables)),
      apart_("shader-pipelines", hash(driver_name(device_->adapter.properties)), most_bytes_apart) {}

Compiler::Cache Compiler::make_cache(std::string_view data) const {
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = data.size(),
                                         .pInitialData = data.data()};
    return {device_, vkCreatePipelineCache, info, "make a pipeline cache"};
}

std::string Compiler::data_of(const Cache& cache) const {
    std::size_t size = 0;
    if (device_->is_lost() || vkGetPipelineCacheData(device_->handle, cache.get(), &size, nullptr) != VK_SUCCESS) {
        return {};
    }
    std::string data(size, '\0');
    // It fails if another build has added to it, and that one will save it.
    data.resize(vkGetPipelineCacheData(device_->handle, cache.get(), &size, data.data()) == VK_SUCCESS ? size : 0);
    return data;
}

void Compiler::load() {
    const std::scoped_lock lock(mutex_);
    if (cache_.get() != nullptr) {
        return;
    }
    std::string stored;
    try {
        file_ = cache_folder() / "pipelines" / driver_name(device_->adapter.properties);
        stored = read_file(file_, most_cache_bytes);
    } catch (const Error&) {
        stored.clear();
    }
    const std::string_view data = std::string_view(stored).substr(std::min(hash_bytes, stored.size()));
    const std::uint64_t sum = hash(data);
    const bool sound = !data.empty() && std::memcmp(&sum, stored.data(), hash_bytes) == 0;
    saved_hash_ = sound ? sum : 0;
    cache_ = make_cache(sound ? data : "");
}

OwnedPipeline Compiler::build_apart(const Built& built) {
    const std::string key = std::to_string(built.recipe->hash());
    const std::optional<std::string> stored = apart_.find(key);
    const Cache cache = make_cache(stored.value_or(""));
    OwnedPipeline pipeline = build_pipeline(device_, built.layout, cache.get(), *built.recipe);
    if (const std::string data = stored ? "" : data_of(cache); !data.empty()) {
        apart_.store(key, data);
    }
    return pipeline;
}

std::shared_ptr<Built> Compiler::build(std::shared_ptr<const Recipe> recipe) {
    auto built = std::make_shared<Built>(std::move(recipe));
    const bool draws = built->recipe->draws();
    if (built->recipe->own_descriptors) {
        built->own_set = make_set_layout(device_, *built->recipe);
        built->own_layout = make_layout(device_, built->own_set.get(), draws);
        built->layout = built->own_layout.get();
        built->pipeline = build_apart(*built);
    } else {
        load();
        built->layout = tables_->layout(draws);
        built->pipeline = build_pipeline(device_, built->layout, cache_.get(), *built->recipe);
    }
    return built;
}

void Compiler::save() {
    const std::scoped_lock lock(mutex_);
    std::string stored = cache_.get() != nullptr ? data_of(cache_) : "";
    if (stored.empty()) {
        return;
    }
    const std::uint64_t sum = hash(stored);
    if (sum == std::exchange(saved_hash_, sum)) {
        return;
    }
    stored.insert(0, reinterpret_cast<const char*>(&sum), hash_bytes);
    try {
        std::filesystem::create_directories(file_.parent_path());
        write_file(file_, stored, Durability::crash);
    } catch (const std::runtime_error&) {
        saved_hash_ = 0;
    }
}

} // namespace ghost::gpu
