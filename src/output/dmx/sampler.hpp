#pragma once

#include "output/dmx/lamp_board.hpp"
#include "output/sources.hpp"

#include <condition_variable>

namespace ghost::output::dmx {

/// Where a venue's LEDs take their colours from.
struct Spots {
    explicit Spots(const Venue& venue);

    /// Lamps in a row that have one source.
    struct Run {
        std::string source;
        std::uint32_t first;
        std::uint32_t count;
    };

    std::vector<Lamp> lamps;
    std::vector<Run> runs;
    std::uint64_t order;
};

/// Finds the LEDs' colours on the GPU. A thread of its own waits for them, and posts them on the board.
class Sampler {
public:
    Sampler(gpu::Gpu& gpu, LampBoard& board);
    ~Sampler();

    /// Starts the pipeline, and says whether it is built.
    bool ready() const;
    void set(std::shared_ptr<const Spots> spots);
    /// What passes have written is not to be trusted.
    void forget() { feeds_.clear(); }

    /// Records passes, if anything has changed. Returns false if a source is still to come.
    bool record(Sources& sources);
    /// After each submit.
    void sent();

private:
    struct Coming {
        gpu::Readback colors;
        std::uint64_t order = 0;
    };

    void carry(const std::stop_token& stop);

    gpu::Gpu& gpu_;
    LampBoard& board_;
    std::shared_ptr<const Spots> spots_;
    gpu::Buffer places_;
    gpu::Buffer colors_;
    std::vector<Feed> feeds_; ///< For each run, as it was last sampled.
    Coming recorded_;
    std::mutex mutex_; ///< Guards the next.
    Coming sent_;      ///< A later one takes its place.
    std::condition_variable_any handed_;
    std::jthread carrier_;
};

} // namespace ghost::output::dmx
