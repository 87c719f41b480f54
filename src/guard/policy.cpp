#include "guard/policy.hpp"

#include <cmath>
#include <optional>

namespace ghost::guard {
namespace {

// As shares of the budget.
constexpr double calm_share = 0.8; ///< Also what a climb aims for.
constexpr double fit_share = 0.9;  ///< What a release may bring a frame up to.
constexpr double part_share = 0.7; ///< The same, for one that leaves nodes cut. It must not undo the last climb.
constexpr double cliff_share = 1.5;

/// A node is cut only if it costs this share of the largest load. Below it, the loss would buy next to nothing.
constexpr double least_worth = 0.125;
constexpr std::uint32_t gain_samples = 8;
constexpr std::uint32_t trial_frames = 120;
constexpr std::uint32_t most_setbacks = 6;

/// The step that comes after the nodes, if the ladder has one.
std::optional<Step> last_resort(const Steps& ladder) {
    return ladder.size() > 1 && ladder.back() == Step::emergency_present ? std::optional(ladder.back()) : std::nullopt;
}

float share_ms(const Cut& cut) { return cut.last.ms / static_cast<float>(cut.period()); }

/// The most that a frame may cost once notches have been given back.
double release_limit(const Policy::State& state, double budget_ms) {
    double uncut_ms = state.peak_ms;
    for (const Cut& cut : state.cuts) {
        uncut_ms += std::ldexp(cut.peak_ms, cut.soft + cut.slow) - cut.peak_ms;
    }
    return budget_ms * (uncut_ms <= fit_share * budget_ms ? fit_share : part_share);
}

} // namespace

float Cut::scale() const { return std::exp2(-0.5F * static_cast<float>(soft)); }

void Policy::judge(const Rules& rules, const Timing& timing) {
    if (timing.version != state.version) {
        return;
    }
    spread(timing);
    measure_gain();
    std::ranges::rotate(state.recent_ms, state.recent_ms.begin() + 1);
    state.recent_ms.back() = ms_;
    state.hold -= state.hold > 0 ? 1 : 0;
    state.setbacks = state.trial == 1 ? 0 : state.setbacks;
    state.trial -= state.trial > 0 ? 1 : 0;
    const bool over = ms_ > rules.budget_ms;
    state.over = over ? state.over + 1 : 0;
    state.within = over || !state.at_ceiling ? 0 : state.within + 1;
    state.calm = may_release(rules, timing) ? state.calm + 1 : 0;

    state.falling &= over;
    const bool cliff = state.falling || std::ranges::min(state.recent_ms) > cliff_share * rules.budget_ms;
    if (state.over >= frames_to_climb && (cliff || state.hold == 0)) {
        climb(rules, cliff);
    } else if (state.calm >= frames_to_release << state.setbacks) {
        release(rules);
    }
    if (state.within >= frames_to_release) {
        state.at_ceiling = false;
        ++state.version;
    }
}

void Policy::spread(const Timing& timing) {
    loads_.assign(timing.loads.begin(), timing.loads.end());
    ms_ = timing.ms;
    for (Cut& cut : state.cuts) {
        auto load = std::ranges::find(loads_, cut.node(), &Load::node);
        if (load != loads_.end()) {
            cut.last = *load;
            cut.unseen = 0;
            ms_ -= load->ms;
        } else {
            cut.last.ms = ++cut.unseen < 2 * cut.period() - 1 ? cut.last.ms : 0; // It has stopped, or is gone.
            load = loads_.insert(load, cut.last);
        }
        load->ms = share_ms(cut);
        ms_ += load->ms;
    }
}

void Policy::measure_gain() {
    if (state.before_ms == 0) {
        return;
    }
    state.after_ms += ms_;
    if (++state.samples == gain_samples) {
        // Far more than the owner foretold means that the load itself went away.
        float& gain = state.taken.back().gain;
        const double measured = std::exchange(state.before_ms, 0) * gain_samples / state.after_ms;
        gain = static_cast<float>(std::clamp(measured, 1.0, 1.5 * gain));
    }
}

void Policy::climb(const Rules& rules, bool cliff) {
    // The last of the frames may have been a spike on top of the overload.
    auto sorted = state.recent_ms;
    std::ranges::sort(sorted);
    const double usual = std::min(sorted[sorted.size() / 2] / ms_, 1.0);
    ms_ *= usual;
    for (Load& load : loads_) {
        load.ms *= static_cast<float>(usual);
    }

    const double before_ms = ms_;
    int steps = 0;
    bool cut = false;
    const auto wants_more = [&] { return (steps == 0 && !cut) || (cliff && ms_ > calm_share * rules.budget_ms); };
    const std::optional<Step> last = last_resort(rules.ladder);
    for (const Step step : rules.ladder) {
        steps += step != last && wants_more() && take(step) ? 1 : 0;
    }
    cut = wants_more() && cut_nodes(rules);
    steps += last && wants_more() && take(*last) ? 1 : 0;

    if (steps == 0 && !cut) {
        state.version += std::exchange(state.at_ceiling, true) ? 0 : 1;
        return;
    }
    state.setbacks += std::exchange(state.trial, 0) > 0 && state.setbacks < most_setbacks ? 1 : 0;
    changed();
    state.falling = cliff;
    state.before_ms = steps == 1 && !cut ? before_ms : 0; // Only then is the saving one step's own.
}

bool Policy::take(Step step) {
    if (state.has(step)) {
        return false;
    }
    double saving = 0;
    for (Load& load : loads_) {
        const float share = load.saves[std::to_underlying(step)];
        saving += load.ms * share;
        load.ms *= 1 - share;
        if (Cut* cut = state.find(load.node)) {
            cut->last.ms *= 1 - share;
        }
    }
    if (saving > 0) {
        const double left = std::max(ms_ - saving, ms_ / 1000);
        state.taken.push_back({step, static_cast<float>(ms_ / left)});
        ms_ = left;
    }
    return saving > 0;
}

Load* Policy::next_to_cut(const Rules& rules) {
    double unlisted = ms_;
    double largest = 0;
    for (const Load& load : loads_) {
        unlisted -= load.ms;
        largest = std::max<double>(largest, load.ms);
    }
    Load* best = nullptr;
    std::pair<bool, float> best_rank;
    for (Load& load : loads_) {
        if (load.node == 0 || load.ms <= least_worth * std::max(largest, unlisted)) {
            continue;
        }
        const Cut* cut = state.find(load.node);
        const std::pair rank((cut != nullptr ? cut->soft : 0) < rules.soft_notches, load.ms);
        if ((cut != nullptr ? cut->slow < rules.slow_notches : !state.cuts.full()) && rank > best_rank) {
            best = &load;
            best_rank = rank;
        }
    }
    return best;
}

bool Policy::cut_nodes(const Rules& rules) {
    bool any = false;
    for (Load* load = nullptr; ms_ > calm_share * rules.budget_ms && (load = next_to_cut(rules)) != nullptr;) {
        Cut* known = state.find(load->node);
        Cut& cut = known != nullptr ? *known : state.cuts.push_back({*load});
        ++(cut.soft < rules.soft_notches ? cut.soft : cut.slow);
        load->ms /= 2;
        ms_ -= load->ms;
        cut.last.ms = load->ms * static_cast<float>(cut.period());
        any = true;
    }
    return any;
}

bool Policy::nodes_are_next(const Rules& rules) const {
    return !state.cuts.empty() && (state.taken.empty() || state.taken.back().step != last_resort(rules.ladder));
}

bool Policy::may_release(const Rules& rules, const Timing& timing) {
    if (ms_ >= calm_share * rules.budget_ms) {
        return false;
    }
    const double room = (fit_share * rules.budget_ms) - ms_;
    if (!nodes_are_next(rules)) {
        return !state.taken.empty() && (timing.idle[std::to_underlying(state.taken.back().step)] ||
                                        ms_ * (state.taken.back().gain - 1) <= room);
    }
    state.peak_ms = std::max(state.calm == 0 ? 0 : state.peak_ms, ms_);
    for (Cut& cut : state.cuts) {
        cut.peak_ms = std::max(state.calm == 0 ? 0 : cut.peak_ms, share_ms(cut));
    }
    return state.peak_ms + std::ranges::min_element(state.cuts, {}, &Cut::peak_ms)->peak_ms <=
           release_limit(state, rules.budget_ms);
}

void Policy::release(const Rules& rules) {
    if (!nodes_are_next(rules)) {
        state.taken.pop_back();
    } else {
        const double limit = release_limit(state, rules.budget_ms);
        while (!state.cuts.empty()) {
            Cut& cut = *std::ranges::min_element(state.cuts, {}, &Cut::peak_ms);
            state.peak_ms += cut.peak_ms;
            if (state.peak_ms > limit) {
                break;
            }
            cut.peak_ms *= 2;
            cut.last.ms *= cut.slow > 0 ? 1 : 2;
            --(cut.slow > 0 ? cut.slow : cut.soft);
            state.cuts.erase_if([](const Cut& each) { return each.soft + each.slow == 0; });
        }
    }
    changed();
    state.at_ceiling = false;
    state.trial = trial_frames;
}

void Policy::changed() {
    ++state.version;
    state.over = state.within = state.calm = state.samples = 0;
    state.before_ms = state.after_ms = 0;
    state.hold = frames_to_hold;
}

void Policy::keep_to(const Steps& ladder) {
    if (state.taken.erase_if([&](const Taken& taken) { return !std::ranges::contains(ladder, taken.step); })) {
        changed();
    }
}

double Policy::predict(const Timing& timing, double pixels) const {
    const auto in_full = [&](const Load& load, int soft) {
        double ms = std::ldexp(load.ms, soft);
        for (const Taken& taken : state.taken) {
            ms /= taken.step == Step::emergency_present ? 1 : 1 - load.saves[std::to_underlying(taken.step)];
        }
        return load.saves[std::to_underlying(Step::render_scale_80)] > 0 ? ms * pixels : ms;
    };
    double ms = timing.ms;
    for (const Load& load : timing.loads) {
        const Cut* cut = state.find(load.node);
        ms += in_full(load, cut != nullptr ? cut->soft : 0) - load.ms;
    }
    for (const Cut& cut : state.cuts) {
        const bool sat_out = cut.slow > 0 && !std::ranges::contains(timing.loads, cut.node(), &Load::node);
        ms += sat_out ? in_full(cut.last, cut.soft) : 0;
    }
    // What has been shed is not among the loads.
    const auto* shed = std::ranges::find(state.taken, Step::emergency_present, &Taken::step);
    return shed == state.taken.end() ? ms : ms * shed->gain;
}

Level level_of(const Policy::State& state) {
    if (state.at_ceiling || state.has(Step::emergency_present)) {
        return Level::survival;
    }
    return state.taken.empty() && state.cuts.empty() ? Level::full : Level::reduced;
}

std::string_view name(Level level) {
    return std::array<std::string_view, 3>{"full", "reduced", "survival"}[std::to_underlying(level)];
}

} // namespace ghost::guard
