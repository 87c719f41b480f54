#pragma once

#include "gpu/vulkan/barrier.hpp"
#include "gpu/vulkan/descriptors.hpp"
#include "gpu/vulkan/meter.hpp"
#include "gpu/vulkan/tables.hpp"
#include "gpu/vulkan/witness.hpp"

#include <functional>

namespace ghost::gpu {

/// Turns a scheduled frame into Vulkan commands.
class Encoder {
public:
    Encoder(const SharedDevice& device, const Tables& tables, Meter& meter);

    /// Runs what has been encoded, which is the given dispatch or else holds none, and begins the commands again.
    using Cut = std::function<void(const Recording::Command*)>;

    /// `cut`, if there is one, is called before and after each dispatch or draw.
    void encode(VkCommandBuffer commands, const Recording& recording, const Schedule& schedule, Stopwatch& stopwatch,
                Descriptors& descriptors, const Cut& cut);
    /// The last frame that was encoded will never run.
    void take_back();

private:
    void lay_out_new_images();
    /// Orders the level that starts with these passes after all that came before.
    void begin_level(const Schedule& schedule, std::span<const std::uint32_t> passes);
    /// Binds all that the shaders need.
    void prepare(const work::Call& call);
    /// Makes the mip levels of all that wait for them, a level at a time.
    void make_mips();
    void pack(const Texture& texture, VkBuffer to);
    /// The resource of the current pass that is read, and the one that is written.
    const Recording::Resource& source() const { return recording_->resources[uses_.front().resource]; }
    const Recording::Resource& target() const { return recording_->resources[uses_.back().resource]; }

    void run(const work::Dispatch& dispatch);
    void run(const work::Draw& draw);
    void run(work::ClearImage clear);
    void run(work::CopyImage copy);
    void run(work::PackImage pack);
    void run(work::UnpackImage unpack);
    void run(work::MakeMips make);
    void run(work::FillBuffer fill);
    void run(work::CopyBuffer copy);
    void run(const work::UploadRows& upload);
    void run(const work::UploadBytes& upload);
    void run(work::Download download);
    void run(const work::BuildTrees& build);
    void run(work::Present present);

    const Tables& tables_;
    Figures& figures_;
    Estimates& estimates_;
    bool overlap_;
    bool barriers_;
    std::unique_ptr<Witness> witness_;
    std::vector<VkImageMemoryBarrier2> transitions_;
    std::vector<Texture*> laid_out_; ///< By those.
    Scope last_level_ = pass_scope;  ///< Perhaps of the frame before.

    // Of the frame that is being encoded.
    VkCommandBuffer commands_ = nullptr;
    const Recording* recording_ = nullptr;
    std::span<const Accesses::Use> uses_;
    Descriptors* descriptors_ = nullptr;
    std::array<const Built*, 2> bound_{}; ///< By VkPipelineBindPoint.
    bool downloads_ = false;
    std::vector<const Texture*> mipped_; ///< By neighbouring passes, and not yet encoded.
};

} // namespace ghost::gpu
