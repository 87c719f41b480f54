#pragma once

#include "engine/board.hpp"
#include "engine/engine.hpp"
#include "engine/gpu_checkpoint.hpp"
#include "engine/message.hpp"
#include "engine/suspicion.hpp"

namespace ghost::engine {

/// Takes a playing show through the loss of its device and through a lack of GPU memory. It is for the frame thread.
/// Each turn of the host calls `begin_turn`, draws, and calls `submit`; if any of that throws DeviceLost, `recover`.
class Recovery {
public:
    Recovery(Engine& engine, Board& board, std::function<void(std::string)> send);

    /// For a show that starts from nothing.
    void forget();

    /// Says how, if the held frame must be drawn again before any other runs.
    std::optional<Patience> begin_turn(std::int64_t frames_run, bool playing);
    /// As Engine::submit. The show is `held` if no frame is about to run.
    void submit(std::int64_t frames_run, bool held);
    /// When a turn is next needed, if none comes sooner.
    Clock::time_point next_turn() const;
    /// Whether the picture is not whole, and the next few turns may make it so.
    bool mending() const;
    /// Hurries a held show's checkpoint along. True until that is whole, or cannot be made.
    bool saving();

    /// Makes a new device, or throws Error. Returns the key of a node that it has blamed, or 0.
    std::uint64_t recover(const gpu::DeviceLost& loss);

private:
    std::uint64_t judge();
    void rebuild();
    void restore(std::int64_t frames_run);
    /// Works out when to try again what has found no memory.
    void follow_shortage();
    void tell(const Message& message) const { send_(message.pack()); }

    Engine& engine_;
    std::function<void(std::string)> send_;
    Suspicion& suspicion_;
    GpuCheckpoint checkpoint_;
    bool restored_ = false; ///< This device has been given the checkpoint.
    bool isolated_ = false;
    bool unfused_ = false;
    bool held_ = false;
    bool unfinished_ = false;        ///< The GPU was still at work when the last turn ended.
    std::uint32_t blind_losses_ = 0; ///< Since the last whole picture.

    std::optional<Clock::time_point> retry_at_;
    std::uint32_t tries_ = 0; ///< Turns in a row that lacked the memory for a picture, and left out nothing more.
    std::size_t errors_ = 0;
    std::uint64_t refusals_ = 0;
    bool short_ = false; ///< Something lacked memory in the last turn, or since the last retry.
};

} // namespace ghost::engine
