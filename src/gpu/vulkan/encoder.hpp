#pragma once

#include "gpu/vulkan/meter.hpp"
#include "gpu/vulkan/tables.hpp"
#include "gpu/vulkan/witness.hpp"

namespace ghost::gpu {

/// Turns a scheduled frame into Vulkan commands.
class Encoder {
public:
    Encoder(const SharedDevice& device, const Tables& tables, Figures& figures);

    void encode(VkCommandBuffer commands, const Recording& recording, const Schedule& schedule, Stopwatch& stopwatch);

private:
    void lay_out_new_images();
    /// The resource of the current pass that is read, and the one that is written.
    const Recording::Resource& source() const { return recording_->resources[uses_.front().resource]; }
    const Recording::Resource& target() const { return recording_->resources[uses_.back().resource]; }

    void run(const work::Dispatch& dispatch);
    void run(work::ClearImage clear);
    void run(work::CopyImage copy);
    void run(work::MakeMips make);
    void run(work::FillBuffer fill);
    void run(work::CopyBuffer copy);
    void run(const work::UploadRows& upload);
    void run(const work::UploadBytes& upload);
    void run(work::Download download);
    void run(work::Present present);

    const Tables& tables_;
    Figures& figures_;
    bool barriers_;
    std::unique_ptr<Witness> witness_;
    std::vector<VkImageMemoryBarrier2> transitions_;

    // Of the frame that is being encoded.
    VkCommandBuffer commands_ = nullptr;
    const Recording* recording_ = nullptr;
    std::span<const Accesses::Use> uses_;
    VkPipeline bound_ = nullptr;
    bool downloads_ = false;
};

} // namespace ghost::gpu
