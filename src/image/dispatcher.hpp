#pragma once

#include "gpu/gpu.hpp"
#include "image/plan.hpp"

namespace ghost::image {

/// Records the passes of a plan's nodes. `images` holds the image of each node that is in memory, targets included.
class Dispatcher {
public:
    explicit Dispatcher(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~Dispatcher() { gpu_.destroy(blank_); }
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;

    void alone(const Plan& plan, std::span<const gpu::Image> images, std::uint32_t node);
    void fused(const Plan& plan, std::span<const gpu::Image> images, const Plan::Group& group);
    void painted(const Plan& plan, std::span<const gpu::Image> images, std::uint32_t node);

private:
    void dispatch(std::span<const std::uint32_t> members, gpu::Label label, gpu::Pipeline pipeline,
                  std::uint32_t block);
    void pack(gpu::Pass& pass, const Plan::Node& node);
    void pack_image(gpu::Pass& pass, const Parameter& parameter, const Plan::Use& use);
    Picture picture(std::uint32_t node);
    gpu::Image blank();

    gpu::Gpu& gpu_;
    gpu::Image blank_;
    const Plan* plan_ = nullptr;
    std::span<const gpu::Image> images_;
    std::vector<std::uint32_t> words_;
    std::vector<Picture> pictures_;
};

} // namespace ghost::image
