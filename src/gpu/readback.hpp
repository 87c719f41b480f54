#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace ghost::gpu {

struct ReadbackBlock;

/// Bytes on their way from the GPU. It may be moved to any thread and may outlive its Gpu. Destroying it frees its
/// memory for a later read-back.
class Readback {
public:
    Readback() = default;
    explicit Readback(std::shared_ptr<ReadbackBlock> block);
    Readback(Readback&&) noexcept = default;
    Readback& operator=(Readback other) noexcept;
    ~Readback();

    explicit operator bool() const { return block_ != nullptr; }

    /// Whether `wait` would return at once.
    bool ready() const;

    /// Blocks until the frame that asked has been submitted and has finished, so call Gpu::submit first unless another
    /// thread will. The bytes last as long as this object. Throws DeviceLost if that frame never will finish.
    std::span<const std::byte> wait() const;

private:
    std::shared_ptr<ReadbackBlock> block_;
};

} // namespace ghost::gpu
