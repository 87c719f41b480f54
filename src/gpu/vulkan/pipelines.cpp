#include "gpu/vulkan/pipelines.hpp"

namespace ghost::gpu {

Pipeline Pipelines::embedded(const Shader& shader) {
    const std::scoped_lock lock(mutex_);
    if (shader.index >= embedded_.size()) {
        embedded_.resize(shader.index + 1);
    }
    Pipeline& pipeline = embedded_[shader.index];
    if (pool_.find(pipeline) == nullptr) {
        pipeline = add(std::make_shared<Source>(std::string(shader.name), shader.words));
    }
    return pipeline;
}

Pipeline Pipelines::create(std::string_view name, std::vector<std::uint32_t> spirv) {
    constexpr std::size_t header_words = 5;
    constexpr std::uint32_t magic = 0x07230203;
    if (spirv.size() <= header_words || spirv[0] != magic) {
        fail("shader \"{}\" is not SPIR-V", name);
    }
    auto source = std::make_shared<Source>(Source{.name = std::string(name), .storage = std::move(spirv)});
    source->words = source->storage;
    const std::scoped_lock lock(mutex_);
    return add(std::move(source));
}

Pipeline Pipelines::add(std::shared_ptr<const Source> source) {
    const Pipeline pipeline = pool_.add({.source = std::move(source)});
    start(pipeline);
    return pipeline;
}

std::shared_ptr<void> Pipelines::erase(Pipeline pipeline) {
    const std::scoped_lock lock(mutex_);
    Entry* entry = pool_.find(pipeline);
    if (entry == nullptr) {
        return nullptr;
    }
    auto built = std::make_shared<OwnedPipeline>(std::move(entry->built));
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
        return entry != nullptr && entry->built.get() == nullptr ? entry : nullptr;
    };
    if (const Entry* wanted = unbuilt()) {
        Entry made{.source = wanted->source};
        lock.unlock();
        try {
            made.built = compiler->build(made.source->words);
        } catch (const DeviceLost&) {
            made.failure = std::current_exception();
        } catch (const OutOfMemory&) {
            made.failure = std::current_exception();
            made.retry_at = Clock::now() + std::chrono::milliseconds(100);
        } catch (const std::exception& error) {
            made.failure = std::make_exception_ptr(Error("shader \"" + made.source->name + "\": " + error.what()));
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

VkPipeline Pipelines::result(Pipeline pipeline) {
    Entry* entry = pool_.find(pipeline);
    if (entry == nullptr) {
        fail("the pipeline does not exist");
    }
    if (entry->failure && Clock::now() >= entry->retry_at) {
        *entry = {.source = entry->source};
        start(pipeline);
    }
    if (entry->failure) {
        std::rethrow_exception(entry->failure);
    }
    return entry->built.get();
}

VkPipeline Pipelines::find(Pipeline pipeline) {
    const std::scoped_lock lock(mutex_);
    return result(pipeline);
}

VkPipeline Pipelines::wait(Pipeline pipeline) {
    std::unique_lock lock(mutex_);
    VkPipeline built = nullptr;
    finished_.wait(lock, [&] { return (built = result(pipeline)) != nullptr; });
    return built;
}

void Pipelines::restart(std::shared_ptr<Compiler> compiler) {
    const std::scoped_lock lock(mutex_);
    compiler_ = std::move(compiler);
    pool_.for_each([&](Pipeline pipeline, Entry& entry) {
        entry = {.source = entry.source};
        if (compiler_) {
            start(pipeline);
        }
    });
}

} // namespace ghost::gpu
