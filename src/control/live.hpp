#pragma once

#include "control/memo.hpp"
#include "control/receiver.hpp"
#include "control/sender.hpp"
#include "control/tape.hpp"
#include "graph/frame.hpp"

namespace ghost::show {
struct Settings;
} // namespace ghost::show

namespace ghost::control {

/// Joins a service to the real devices, and records it. A show that uses none starts no thread. For the frame thread.
class Live {
public:
    /// `wake` is called from any thread when the bulletin's problems change.
    Live(Service& service, SharedMemory& memo, SharedMemory& tape, std::function<void()> wake);

    /// Goes on from so many frames.
    void restore(std::int64_t frames_run);
    /// Here and below, a `patient` call may wait for a second, and any other for a millisecond.
    void configure(const show::Settings& settings, bool patient);
    /// How many of the keeper's changes to the document have been taken in.
    void set_edits(std::uint64_t count) { edits_ = count; }

    /// Gives the next frame that runs these events from the keeper, none of which is ever thinned away.
    void order(std::uint64_t serial, std::span<const std::byte> events);
    /// The serial number of the last of those, or 0.
    std::uint64_t last_order() const { return last_order_; }

    /// Lasts while a frame is evaluated, or with null, the held one. A frame that the loss of the GPU cuts short has
    /// still run.
    class Draw {
    public:
        Draw(Live& live, const graph::Frame* frame, bool patient);
        ~Draw();
        Draw(const Draw&) = delete;
        Draw& operator=(const Draw&) = delete;

    private:
        Live& live_;
        const graph::Frame* frame_;
    };

    /// Passes on what nodes have claimed and said. False if it has to be called again.
    bool flush();

    Receiver& receiver();
    bool receiving() const { return receiver_.has_value(); }
    Inbox& inbox() { return inbox_; }
    const Bulletin& bulletin() const { return bulletin_; }
    Tape::State recording() { return tape_.state(); }

private:
    void record_edits();
    void begin_frame(bool patient);
    void end_frame(const graph::Frame& frame);

    Service& service_;
    Memo memo_;
    Tape tape_;
    Bulletin bulletin_;
    Inbox inbox_;
    Events taken_;
    Events orders_;
    std::uint64_t last_order_ = 0;
    std::string records_;
    bool restored_ = false;
    std::uint64_t edits_ = 0;
    std::uint64_t recorded_edits_ = 0;
    std::pair<std::string, std::uint16_t> osc_;
    std::optional<Receiver> receiver_;
    std::optional<Sender> sender_;
};

} // namespace ghost::control
