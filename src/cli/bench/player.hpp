#pragma once

#include "engine/governor.hpp"

namespace ghost::cli::bench {

/// Plays a show under PerfGuard as the host does, without its keeper and window, and keeps no pace.
class Player {
public:
    explicit Player(engine::Engine& engine, double start_seconds = 0)
        : governor(engine, board, [](const std::string&) {}), engine_(engine),
          timeline_(engine.settings(), start_seconds) {}

    void play_frame() {
        const auto timed = [&](auto&& work) {
            const Clock::time_point start = Clock::now();
            const double waited_ms = engine_.gpu().figures().wait_ms;
            work();
            guard_time += Clock::now() - start - from_seconds((engine_.gpu().figures().wait_ms - waited_ms) / 1000);
        };
        timed([&] { governor.begin_turn(); });
        timed([&] { governor.before_draw(engine::Governor::Draw::played, frames++); });
        engine_.run(timeline_.advance(), engine::Patience::live);
        timed([&] { governor.before_submit(); });
        engine_.submit();
        timed([&] { governor.end_turn(); });
    }

    engine::Decisions decisions() { return engine::GuardBoard::of(board).decisions.read(); }

    engine::Board board;
    engine::Governor governor;
    std::int64_t frames = 0;
    Clock::duration guard_time{};

private:
    engine::Engine& engine_;
    clock::Timeline timeline_;
};

} // namespace ghost::cli::bench
