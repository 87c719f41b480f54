#pragma once

#include "guard/ladder.hpp"

#include <bitset>
#include <vector>

namespace ghost::guard {

/// A part of a frame's time.
struct Load {
    std::uint64_t node = 0; ///< The key of the node that can be cut to make it less, or 0. A frame lists each once.
    float ms = 0;
    std::array<float, step_count> saves{}; ///< The share of it that each step saves, as the step's owner says.
};

/// What one frame took on one processor.
struct Timing {
    std::uint32_t version = 0; ///< Policy::State::version, as it was when the frame began.
    double ms = 0;
    std::span<const Load> loads;  ///< They need not add up to `ms`.
    std::bitset<step_count> idle; ///< Steps that have nothing left to act on.
};

struct Rules {
    double budget_ms = 0;
    Steps ladder;
    // Each notch halves what a node costs: first by its pixels, and then by its rate.
    std::uint8_t soft_notches = 0;
    std::uint8_t slow_notches = 0;

    static Rules for_gpu(double budget_ms, const Steps& ladder) { return {budget_ms, ladder, 4, 3}; }
    static Rules for_cpu(double budget_ms) { return {budget_ms, {}, 0, 6}; }
};

/// A node that runs at less than its full resolution or rate.
struct Cut {
    Load last;               ///< When it last ran.
    float peak_ms = 0;       ///< A frame's share of that, at its highest since the show became calm.
    std::uint8_t unseen = 0; ///< Frames since it ran.
    std::uint8_t soft = 0;
    std::uint8_t slow = 0;

    std::uint64_t node() const { return last.node; }
    /// Of each side.
    float scale() const;
    /// It runs on one frame in this many.
    std::uint32_t period() const { return 1U << slow; }
};

/// PerfGuard's decisions for one processor. The state after a frame depends on nothing but the state before it, the
/// rules and the frame's timing.
class Policy {
public:
    static constexpr std::uint32_t frames_to_climb = 3;
    static constexpr std::uint32_t frames_to_release = 60;
    static constexpr std::uint32_t frames_to_hold = 30;
    static constexpr std::size_t most_cuts = 256;

    struct Taken {
        Step step;
        float gain; ///< What a frame costs without the step, over what it costs with it.
    };

    /// Plain bytes, and all zeros at first.
    struct State {
        std::uint32_t version = 0;    ///< Changes whenever the next three do.
        Few<Taken, step_count> taken; ///< In the order in which they were.
        Few<Cut, most_cuts> cuts;
        bool at_ceiling = false; ///< Over budget, with nothing left to give up.

        std::array<double, frames_to_climb> recent_ms{};
        std::uint32_t over = 0;   ///< Frames in a row, as are the next two.
        std::uint32_t within = 0; ///< Counted only at the ceiling.
        std::uint32_t calm = 0;
        double peak_ms = 0;         ///< Of those calm frames.
        bool falling = false;       ///< No frame has been within budget since a cliff, and so it is not over.
        std::uint32_t hold = 0;     ///< Frames left, as is the next.
        std::uint32_t trial = 0;    ///< Until the last release counts as sound.
        std::uint32_t setbacks = 0; ///< Releases in a row that were not.
        double before_ms = 0;       ///< While the last step's gain is being measured: what a frame cost before it,
        double after_ms = 0;        ///< and the sum of
        std::uint32_t samples = 0;  ///< this many frames after it.

        bool has(Step step) const { return std::ranges::contains(taken, step, &Taken::step); }
        auto* find(this auto& self, std::uint64_t node) {
            const auto found = std::ranges::find(self.cuts, node, &Cut::node);
            return found == self.cuts.end() ? nullptr : &*found;
        }
    };

    Policy() { loads_.reserve(most_cuts); }

    /// A frame that began before the last change says nothing about it, and is ignored.
    void judge(const Rules& rules, const Timing& timing);
    /// Whether `judge` will look at the loads of a frame that took this long.
    bool needs_loads(const Rules& rules, double ms) const { return ms > rules.budget_ms || !state.cuts.empty(); }
    /// Releases the steps that are not in the ladder.
    void keep_to(const Steps& ladder);
    /// Releases everything.
    void reset() { state = {.version = state.version + 1}; }

    /// What that frame would have cost with nothing given up, and with `pixels` times as many drawn.
    double predict(const Timing& timing, double pixels) const;

    State state;

private:
    /// Fills `loads_` and `ms_`, with the cost of a slowed node spread over the frames that it sits out.
    void spread(const Timing& timing);
    void measure_gain();
    void climb(const Rules& rules, bool cliff);
    bool take(Step step);
    bool cut_nodes(const Rules& rules);
    Load* next_to_cut(const Rules& rules);
    bool may_release(const Rules& rules, const Timing& timing);
    void release(const Rules& rules);
    bool nodes_are_next(const Rules& rules) const;
    void changed();

    std::vector<Load> loads_;
    double ms_ = 0;
};

enum class Level : std::uint8_t { full, reduced, survival };

Level level_of(const Policy::State& state);
std::string_view name(Level level);

} // namespace ghost::guard
