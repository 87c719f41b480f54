#include "scene/surfaces/surfaces.hpp"

#include "base/hash.hpp"
#include "shaders/layer_blend.hpp"
#include "shaders/ray_strike.hpp"
#include "shaders/scene_normals.hpp"
#include "shaders/scene_shade.hpp"
#include "shaders/surfaced_blend.hpp"
#include "shaders/surfaced_normals.hpp"
#include "shaders/surfaced_shade.hpp"
#include "shaders/surfaced_strike.hpp"
#include "shaders/surfaced_tail_blocks.hpp"
#include "shaders/surfaced_tail_meshlets.hpp"
#include "shaders/surfaced_tail_tiles.hpp"
#include "shaders/tail_blocks.hpp"
#include "shaders/tail_meshlets.hpp"
#include "shaders/tail_tiles.hpp"

namespace ghost::scene {

Surfaces::Surfaces(gpu::Gpu& gpu, shader::Compiler& compiler)
    : parameters(gpu, gpu::Label("scene.materials")), gpu_(gpu), compiler_(compiler),
      kernels_{{{&shaders::scene_shade, &shaders::surfaced_shade},
                {&shaders::scene_normals, &shaders::surfaced_normals},
                {&shaders::layer_blend, &shaders::surfaced_blend},
                {&shaders::ray_strike, &shaders::surfaced_strike},
                {&shaders::tail_meshlets, &shaders::surfaced_tail_meshlets},
                {&shaders::tail_tiles, &shaders::surfaced_tail_tiles},
                {&shaders::tail_blocks, &shaders::surfaced_tail_blocks}}} {}

Surfaces::~Surfaces() {
    for (const Kernel& kernel : kernels_) {
        gpu_.destroy(kernel.current.pipeline);
        gpu_.destroy(kernel.next.pipeline);
    }
}

std::shared_ptr<Surfaces::Code> Surfaces::offer(const shader::Spirv& words, const shader::Device& device) {
    device_ = device;
    std::erase_if(codes_, [](const std::weak_ptr<Code>& code) { return code.expired(); });
    for (const std::weak_ptr<Code>& known : codes_) {
        if (std::shared_ptr<Code> code = known.lock(); code->code.words == words) {
            return code;
        }
    }
    const auto id = static_cast<std::uint32_t>(hash(std::as_bytes(std::span(words))));
    auto code = std::make_shared<Code>(shader::SurfaceCode{id, words});
    codes_.push_back(code);
    return code;
}

bool Surfaces::lacks(const Kernel& kernel, bool only_in_use) const {
    return std::ranges::any_of(codes_, [&](const std::weak_ptr<Code>& known) {
        const std::shared_ptr<Code> code = known.lock();
        return code && code->error.empty() && (code->in_use || !only_in_use) &&
               !std::ranges::contains(kernel.current.ids, code->code.id);
    });
}

void Surfaces::start(Kernel& kernel) {
    shader::Linking linking{.kernel = {std::from_range, kernel.linkable->words}, .device = device_};
    for (const std::weak_ptr<Code>& known : codes_) {
        if (const std::shared_ptr<Code> code = known.lock(); code && code->error.empty()) {
            linking.surfaces.push_back(code->code);
            kernel.next.ids.push_back(code->code.id);
        }
    }
    std::ranges::sort(linking.surfaces, {}, &shader::SurfaceCode::id); // So that the cache knows them in any order.
    std::packaged_task<shader::Spirv()> task([this, linking = std::move(linking)] { return compiler_.link(linking); });
    kernel.next.words = task.get_future();
    jobs_.add(std::move(task));
}

void Surfaces::advance(Kernel& kernel, bool waits) try {
    Build& next = kernel.next;
    if (next.ids.empty() && lacks(kernel, false)) {
        start(kernel);
    }
    if (next.words.valid() && (waits || next.words.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
        const gpu::Waiting marked = gpu_.waiting();
        next.pipeline = gpu_.create_pipeline(kernel.linkable->name, next.words.get());
    }
    if (next.pipeline && waits) {
        const gpu::Waiting marked = gpu_.waiting();
        gpu_.wait_for_pipelines();
    }
    if (next.pipeline && gpu_.ready(next.pipeline)) {
        gpu_.destroy(std::exchange(kernel.current, std::exchange(next, {})).pipeline);
    }
} catch (const gpu::DeviceLost&) {
    throw;
} catch (const gpu::OutOfMemory&) {
    throw;
} catch (const Error& error) {
    for (const std::weak_ptr<Code>& known : codes_) {
        if (const std::shared_ptr<Code> code = known.lock();
            code && std::ranges::contains(kernel.next.ids, code->code.id) &&
            !std::ranges::contains(kernel.current.ids, code->code.id)) {
            code->error = error.what();
        }
    }
    gpu_.destroy(std::exchange(kernel.next, {}).pipeline);
}

bool Surfaces::serves(const Code& code, bool hurried) {
    want(shaders::scene_shade);
    const auto misses = [&](const Kernel& kernel) {
        return kernel.wanted && code.error.empty() && !std::ranges::contains(kernel.current.ids, code.code.id);
    };
    for (const bool waits : {false, !hurried}) { // All start before any is waited for.
        for (Kernel& kernel : kernels_) {
            for (bool again = true; again && misses(kernel); again = waits) {
                advance(kernel, waits);
            }
        }
    }
    return code.error.empty() && std::ranges::none_of(kernels_, misses);
}

Surfaces::Kernel* Surfaces::want(const gpu::Shader& plain) {
    const auto found = std::ranges::find(kernels_, &plain, &Kernel::plain);
    if (found == kernels_.end()) {
        return nullptr;
    }
    found->wanted = true;
    return &*found;
}

bool Surfaces::ready(const gpu::Shader& plain, bool linked) {
    Kernel* kernel = want(plain);
    if (kernel != nullptr && linked) {
        advance(*kernel, false);
        return !lacks(*kernel, true) &&
               gpu_.ready(kernel->current.pipeline ? kernel->current.pipeline : gpu_.pipeline(plain));
    }
    return gpu_.ready(gpu_.pipeline(plain));
}

gpu::Pipeline Surfaces::pipeline(const gpu::Shader& plain, bool linked) {
    Kernel* kernel = want(plain);
    while (kernel != nullptr && linked && lacks(*kernel, true)) {
        advance(*kernel, true);
    }
    return kernel != nullptr && linked && kernel->current.pipeline ? kernel->current.pipeline : gpu_.pipeline(plain);
}

bool Surfaces::set_block(std::uint32_t block, std::span<const std::byte> bytes) {
    bool changed = false;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(vec4)) {
        vec4 part{};
        std::memcpy(&part, &bytes[at], std::min(sizeof part, bytes.size() - at));
        changed |= parameters.set(
            static_cast<std::uint32_t>(((std::size_t{block} * parameter_bytes) + at) / sizeof part), part);
    }
    return changed;
}

} // namespace ghost::scene
