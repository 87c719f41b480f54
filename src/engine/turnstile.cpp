#include "engine/turnstile.hpp"

#include <algorithm>
#include <array>

namespace ghost::engine {
namespace {

/// These are for watching or ending what is under way, and for going dark.
constexpr std::array<std::string_view, 5> overtakers{"status", "events", "show_changes", "quit", "master"};

constexpr std::size_t most_screenshots = 4; // Each holds a picture until it is encoded.

} // namespace

bool Turnstile::may_pass(const Lane& lane, const Call& call) {
    const bool reads = call.command().effect == Command::Effect::reads;
    return lane.steps == 0 && lane.screenshots < (reads ? most_screenshots : 1);
}

void Turnstile::pass(Lanes::iterator lane, const Call& call) {
    const std::string_view name = call.command().name;
    if (name == "screenshot") {
        ++*(running_[call.id()] = &lane->second.screenshots);
    } else if (name == "clock_step" && call.integer("frames").value_or(1) <= most_awaited_frames) {
        ++*(running_[call.id()] = &lane->second.steps);
    }
}

std::optional<Call> Turnstile::admit(Call call) {
    if (!std::ranges::contains(overtakers, call.command().name)) {
        const auto lane = lanes_.try_emplace(call.request().client).first;
        if (!lane->second.queued.empty() || !may_pass(lane->second, call)) {
            lane->second.queued.push_back(std::move(call));
            return std::nullopt;
        }
        pass(lane, call);
    }
    return call;
}

void Turnstile::finish(RequestId id) {
    if (const auto running = running_.extract(id)) {
        --*running.mapped();
    }
}

std::optional<Call> Turnstile::next() {
    for (auto lane = lanes_.begin(); lane != lanes_.end();) {
        auto& [queued, steps, screenshots] = lane->second;
        if (!queued.empty() && may_pass(lane->second, queued.front())) {
            Call call = std::move(queued.front());
            queued.pop_front();
            pass(lane, call);
            return call;
        }
        lane = queued.empty() && steps + screenshots == 0 ? lanes_.erase(lane) : std::next(lane);
    }
    return std::nullopt;
}

} // namespace ghost::engine
