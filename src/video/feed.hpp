#pragma once

#include "base/mailbox.hpp"
#include "gpu/inlet.hpp"
#include "video/clip.hpp"
#include "video/helper/helper.hpp"
#include "video/helper/mapping.hpp"

#include <condition_variable>
#include <map>
#include <thread>

namespace ghost::video {

/// Memory that a decoder writes and the GPU reads.
struct Slot {
    Slot(int memory, Extent extent, std::shared_ptr<gpu::Device> device)
        : mapping(memory, extent), inlet(std::move(device), mapping.bytes()) {}

    Mapping mapping;
    gpu::Inlet inlet;
};

/// Its slot stays as it is for as long as anything holds the frame.
struct Frame {
    std::uint32_t index = 0;
    Layout layout;
    std::shared_ptr<Slot> slot; ///< Null if it could not be decoded.
    std::string fault;
    std::uint32_t helper = 0; ///< Which of its feed's made it, counted from 1.
};

/// The frames to have ready.
struct Wish {
    std::vector<std::uint32_t> frames; ///< In the order in which they will be needed, each once.
    std::size_t urgent = 0;            ///< While this many of the first are there, the rest can wait to be a batch.
    bool rests = false;                ///< Nobody is watching.

    bool operator==(const Wish&) const = default;
};

/// Keeps a decoding process at work, from a thread of its own, and starts another if it ends. Its functions are for the
/// frame thread, and only `await` and the destructor block.
class Feed {
public:
    /// `wake` is called from any thread when a frame that was missed has come, or the error has changed.
    Feed(std::shared_ptr<const Clip> clip, std::function<void()> wake);
    /// Every frame of a live source counts as late.
    Feed(Origin origin, std::function<void()> wake);
    ~Feed() { close(); }

    void want(const Wish& wish, const std::shared_ptr<gpu::Device>& device);
    /// The wish's first frame, or else the latest that came after its time, or null.
    std::shared_ptr<Frame> best();
    /// The wish's first frame. Null if it cannot be had.
    std::shared_ptr<Frame> await();
    /// Why it gives no frames. It replaces `error`, which saves allocating.
    void tell_error(std::string& error);

    /// Ends the decoding.
    void close();
    /// Whether nothing else holds any of its frames.
    bool unused();

private:
    void run();
    void serve();
    void take_in(Helper& helper, const Delivery& delivery, const std::shared_ptr<gpu::Device>& device);
    // These need the lock.
    std::shared_ptr<Frame> find(std::uint32_t index) const;
    bool lacks_urgent() const;
    void release(Order& order, std::vector<std::shared_ptr<Frame>>& dropped);
    bool plan(Order& order);

    const std::shared_ptr<const Clip> clip_; ///< Null for a live source.
    const Origin origin_;
    const std::function<void()> wake_;
    Mailbox bell_;

    std::mutex mutex_; ///< Guards this group.
    std::condition_variable changed_;
    Wish wish_;
    std::shared_ptr<gpu::Device> device_;
    std::vector<std::shared_ptr<Frame>> frames_;
    std::shared_ptr<Frame> late_;
    std::vector<std::uint32_t> ordered_; ///< And not yet delivered.
    std::string error_;
    bool missed_ = false;
    bool closing_ = false;

    // The thread's own.
    std::map<std::uint64_t, std::shared_ptr<Slot>> slots_;
    std::uint32_t helpers_ = 0;
    int failures_ = 0; ///< Since a frame last came when it was wanted.
    std::jthread thread_;
};

} // namespace ghost::video
