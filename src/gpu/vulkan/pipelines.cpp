#include "gpu/vulkan/pipelines.hpp"

#include <algorithm>

namespace ghost::gpu {

Pipeline Pipelines::embedded(const Shader& shader) {
    const std::scoped_lock lock(mutex_);
    if (shader.index >= embedded_.size()) {
        embedded_.resize(shader.index + 1);
    }
    Pipeline& pipeline = embedded_[shader.index];
    if (pool_.find(pipeline) == nullptr) {
        pipeline = add(std::make_shared<Recipe>(shader));
    }
    return pipeline;
}

Pipeline Pipelines::embedded(const Raster& raster) {
    const std::scoped_lock lock(mutex_);
    auto known = std::ranges::find(rasters_, raster, [](const auto& each) -> const Raster& { return each.first; });
    if (known == rasters_.end()) {
        known = rasters_.emplace(known, raster, Pipeline{});
    }
    if (pool_.find(known->second) == nullptr) {
        known->second = add(std::make_shared<Recipe>(raster));
    }
    return known->second;
}

Pipeline Pipelines::create(std::shared_ptr<const Recipe> recipe) {
    const std::scoped_lock lock(mutex_);
    return add(std::move(recipe));
}

Pipeline Pipelines::add(std::shared_ptr<const Recipe> recipe) {
    const Pipeline pipeline = pool_.add({.recipe = std::move(recipe)});
    start(pipeline);
    return pipeline;
}

std::shared_ptr<void> Pipelines::erase(Pipeline pipeline) {
    const std::scoped_lock lock(mutex_);
    Entry* entry = pool_.find(pipeline);
    if (entry == nullptr) {
        return nullptr;
    }
    std::shared_ptr<void> built = std::move(entry->built);
    pool_.erase(pipeline);
    return built;
}

void Pipelines::start(Pipeline pipeline) {
    ++unfinished_;
    jobs_.add([this, pipeline] { build(pipeline); });
}

void Pipelines::build(Pipeline pipeline) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Compiler> compiler = compiler_;
    const auto unbuilt = [&]() -> Entry* {
        Entry* entry = compiler && compiler == compiler_ ? pool_.find(pipeline) : nullptr;
        return entry != nullptr && !entry->built ? entry : nullptr;
    };
    if (const Entry* wanted = unbuilt()) {
        Entry made{.recipe = wanted->recipe};
        lock.unlock();
        try {
            made.built = compiler->build(made.recipe);
        } catch (const DeviceLost&) {
            made.failure = std::current_exception();
        } catch (const OutOfMemory&) {
            made.failure = std::current_exception();
            made.retry_at = Clock::now() + std::chrono::milliseconds(100);
        } catch (const std::exception& error) {
            made.failure = std::make_exception_ptr(Error("shader \"" + made.recipe->name + "\": " + error.what()));
        }
        lock.lock();
        if (Entry* entry = unbuilt()) {
            *entry = std::move(made);
        }
    }
    const bool last = --unfinished_ == 0;
    lock.unlock();
    finished_.notify_all();
    if (last && compiler) {
        compiler->save();
    }
}

const Built* Pipelines::result(Pipeline pipeline) {
    Entry* entry = pool_.find(pipeline);
    if (entry == nullptr) {
        fail("the pipeline does not exist");
    }
    if (entry->failure && Clock::now() >= entry->retry_at) {
        *entry = {.recipe = entry->recipe};
        start(pipeline);
    }
    if (entry->failure) {
        std::rethrow_exception(entry->failure);
    }
    return entry->built.get();
}

const Built* Pipelines::find(Pipeline pipeline) {
    const std::scoped_lock lock(mutex_);
    return result(pipeline);
}

const Built* Pipelines::wait(Pipeline pipeline) {
    std::unique_lock lock(mutex_);
    const Built* built = nullptr;
    finished_.wait(lock, [&] { return (built = result(pipeline)) != nullptr; });
    return built;
}

void Pipelines::restart(std::shared_ptr<Compiler> compiler) {
    const std::scoped_lock lock(mutex_);
    compiler_ = std::move(compiler);
    pool_.for_each([&](Pipeline pipeline, Entry& entry) {
        entry = {.recipe = entry.recipe};
        if (compiler_) {
            start(pipeline);
        }
    });
}

} // namespace ghost::gpu
