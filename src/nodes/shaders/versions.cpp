#include "nodes/shaders/versions.hpp"

#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "nodes/services.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::nodes {

Version::Version(std::shared_ptr<const Compiled> from, shader::Workshop& workshop, const shader::RunnerOptions& options)
    : compiled(std::move(from)), pins(compiled->pins), runner(workshop, compiled->effect, options),
      pictures(compiled->effect->pictures.size()) {}

bool Version::hold_pictures(Services& services) {
    bool arrived = true;
    for (const auto& [picture, file] : std::views::zip(pictures, compiled->effect->pictures)) {
        picture.request(services, file);
        arrived &= picture.wire() || !picture.error().empty();
    }
    return arrived;
}

void Versions::choose(std::shared_ptr<io::Assets::Entry> file) {
    file_ = std::move(file);
    tried_ = nullptr;
    failure_.clear();
    next_ = nullptr;
    if (!file_) {
        latest_ = nullptr;
    }
}

void Versions::attempt(const auto& step) {
    try {
        step();
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const gpu::OutOfMemory&) {
        throw;
    } catch (const Error& error) {
        failure_ = error.what();
        next_ = nullptr;
    }
}

void Versions::prepare() {
    if (!file_ || !file_->content || file_->content == tried_) {
        return;
    }
    failure_.clear();
    attempt([this] {
        auto compiled = std::static_pointer_cast<const Compiled>(file_->content);
        const std::string name = std::filesystem::path(compiled->pins->file).filename();
        if (compiled->effect->surface) {
            fail("{} is a surface shader; use material.shader", name);
        }
        // One that computes and then draws its picture is of both kinds.
        const bool computes = std::ranges::any_of(compiled->effect->passes, [](const shader::EffectPass& pass) {
            return !pass.compute.empty() && !pass.hardened.draws;
        });
        if (compute_ ? !computes : compiled->effect->compute) {
            fail("{} is a {} shader; use shader.{}", name, compute_ ? "pixel" : "compute",
                 compute_ ? "pixel" : "compute");
        }
        next_ = std::make_shared<Version>(std::move(compiled), workshop_, options_);
    });
    tried_ = file_->content;
}

bool Versions::next_is_ready(Services& services, bool patient) {
    gpu::Gpu& gpu = services.images.gpu();
    const bool pictured = next_->hold_pictures(services);
    if (patient && !next_->runner.ready()) {
        const gpu::Waiting marked = gpu.waiting();
        gpu.wait_for_pipelines();
    }
    const bool built = next_->runner.ready();
    services.uploading |= !built;
    return built && pictured;
}

const std::shared_ptr<Version>& Versions::follow(const graph::Context& context, bool patient) {
    prepare();
    attempt([&] {
        if (next_ && next_is_ready(*context.services, patient)) {
            latest_ = std::exchange(next_, nullptr);
        }
    });
    const std::shared_ptr<Version>& version = follower_.follow(context, latest_);
    playing_ = version != nullptr;
    return version;
}

bool Versions::loading() const {
    return file_ && !playing_ && (next_ || latest_ || (file_->error.empty() && failure_.empty()));
}

std::string_view Versions::error() const { return file_ && !file_->error.empty() ? file_->error : failure_; }

} // namespace ghost::nodes
