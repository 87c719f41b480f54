#include "engine/recovery.hpp"

#include "base/log.hpp"
#include "engine/owners.hpp"

namespace ghost::engine {
namespace {

using namespace std::chrono_literals;
using Kind = Message::Kind;

/// When each attempt at a new device starts. The last leaves time for a reset of the whole GPU.
constexpr std::array<Clock::duration, 3> attempts{0ms, 100ms, 1500ms};
/// Finding the pass at fault takes three or four.
constexpr std::uint32_t most_blind_losses = 6;

/// A frame that lacked memory is drawn again this many times at once, and from then on at this interval.
constexpr std::uint32_t most_tries = 4;
constexpr Clock::duration retry_interval = 1s;

} // namespace

Recovery::Recovery(Engine& engine, Board& board, std::function<void(std::string)> send)
    : engine_(engine), send_(std::move(send)), suspicion_(board.memory(Board::Part::losses).as<Suspicion>()),
      checkpoint_(engine, board.memory(Board::Part::gpu_checkpoint)) {}

void Recovery::forget() {
    checkpoint_.clear();
    suspicion_ = {};
}

std::optional<Patience> Recovery::begin_turn(std::int64_t frames_run, bool playing) {
    const Clock::time_point now = Clock::now();
    const std::optional<std::uint32_t> decoys = suspicion_.decoys(now);
    engine_.gpu().isolate(decoys);
    isolated_ = decoys.has_value();
    if (unfused_ != suspicion_.unfused(now)) {
        unfused_ = !unfused_;
        engine_.images().set_fusion(engine_.options().fusion && !unfused_);
    }
    if (!restored_) {
        restore(frames_run);
        return Patience::exact;
    }
    if (!retry_at_ || now < *retry_at_) {
        return std::nullopt;
    }
    retry_at_.reset();
    if (engine_.images().whole() || !short_) { // A shortage that passes at once costs no node anything.
        engine_.images().retry();
    }
    short_ = true;
    engine_.evaluator().retry_failures();
    if (!playing && tries_ + 1 == most_tries) { // Long enough for a pipeline to be built again.
        const gpu::Waiting marked = engine_.gpu().waiting();
        std::this_thread::sleep_for(120ms);
    }
    return playing ? Patience::live : Patience::exact;
}

void Recovery::restore(std::int64_t frames_run) {
    engine_.evaluator().retry_failures(); // A node may have been the first to meet the loss.
    for (std::uint32_t tries = 1; !restored_; ++tries) {
        try {
            checkpoint_.restore(frames_run);
            engine_.gpu().submit();
            restored_ = true;
        } catch (const gpu::OutOfMemory& error) {
            restored_ = tries == most_tries;
            if (restored_) {
                log::warning("feedback starts again without its checkpoint: {}", error.what());
            }
        }
    }
}

void Recovery::submit(std::int64_t frames_run, bool held) {
    held_ = held;
    if (engine_.images().whole()) {
        checkpoint_.record(frames_run, held);
    }
    engine_.submit();
    if (engine_.images().whole()) {
        checkpoint_.sent();
        blind_losses_ = 0;
        if (isolated_) {
            suspicion_.survived();
        }
    } else {
        checkpoint_.conclude();
    }
    unfinished_ = held && engine_.gpu().last_frame().serial < engine_.gpu().serial();
    follow_shortage();
}

void Recovery::follow_shortage() {
    image::Compositor& images = engine_.images();
    const std::uint64_t refusals = engine_.gpu().figures().refusals;
    if (std::exchange(refusals_, refusals) >= refusals && !images.starved()) {
        short_ = short_ && retry_at_;
        tries_ = 0;
        return;
    }
    const std::size_t errors = images.errors().size();
    const bool left_out_more = std::exchange(errors_, errors) < errors;
    tries_ = images.whole() ? 0 : (left_out_more ? 1 : std::min(tries_ + 1, most_tries + 1));
    if (!short_ || (tries_ > 0 && tries_ <= most_tries)) {
        retry_at_ = Clock::time_point{};
    } else if (!retry_at_) {
        retry_at_ = Clock::now() + retry_interval;
    }
}

bool Recovery::saving() { return held_ && engine_.images().whole() && checkpoint_.hurry(); }

bool Recovery::mending() const { return !restored_ || retry_at_ == Clock::time_point{}; }

Clock::time_point Recovery::next_turn() const {
    constexpr Clock::time_point never = Clock::time_point::max();
    // A held show looks once more at its last frame, or a loss in that would go unnoticed.
    return std::min({restored_ ? retry_at_.value_or(never) : Clock::time_point{},
                     unfinished_ ? Clock::now() + 20ms : never,
                     held_ && engine_.images().whole() ? checkpoint_.next_turn() : never});
}

std::uint64_t Recovery::judge() {
    const std::vector<Owned> owners = find_owners(engine_.evaluator());
    const Owned* owned = find_owner(owners, engine_.gpu().lost_in());
    const std::uint64_t key = owned != nullptr ? owned->node->key : 0;
    if (!suspicion_.lost(isolated_, key, Clock::now())) {
        return 0;
    }
    tell({Kind::blame, {std::to_string(key), "the GPU device was lost twice while this node's pass ran"}});
    blind_losses_ = 0;
    return key;
}

void Recovery::rebuild() {
    const Clock::time_point start = Clock::now();
    for (const Clock::duration delay : attempts) {
        std::this_thread::sleep_until(start + delay);
        try {
            engine_.gpu().rebuild();
            return;
        } catch (const Error&) {
            if (delay == attempts.back()) {
                throw;
            }
        }
    }
}

std::uint64_t Recovery::recover(const gpu::DeviceLost& loss) {
    const gpu::Waiting marked = engine_.gpu().waiting();
    tell({Kind::gpu_state, {"recovering"}});
    log::warning("{}; making a new one", loss.what());
    const std::uint64_t blamed = judge();
    checkpoint_.conclude();
    try {
        if (++blind_losses_ > most_blind_losses) {
            fail("{} new devices were lost before they had drawn a picture", most_blind_losses);
        }
        rebuild();
    } catch (const Error& error) {
        tell({Kind::gpu_state, {"failed"}});
        fail("GPU recovery failed: {}", error.what());
    }
    restored_ = false;
    tell({Kind::gpu_state, {"ok"}});
    return blamed;
}

} // namespace ghost::engine
