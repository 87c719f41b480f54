#include "engine/outputs/presenter.hpp"

#include "engine/message.hpp"

#include <fmt/format.h>

#include <ranges>

namespace ghost::engine {

using namespace std::chrono_literals;
using Outcome = gpu::Window::Outcome;

/// A little over a frame, so that a playing show needs no turns of its own for a fade.
constexpr Clock::duration fade_interval = 20ms;
constexpr Clock::duration pipeline_interval = 5ms;
constexpr Clock::duration room_interval = 100ms;

Presenter::Presenter(Engine& engine, Board& board, std::function<void(std::string)> send, std::uint32_t window)
    : engine_(engine), board_(board), shared_(OutputBoard::of(board)), send_(std::move(send)),
      outputs_(engine, &board.memory(Board::Part::frozen)), still_(engine.gpu(), board.memory(Board::Part::still)) {
    if (window != 0) {
        screens_[""] = {.id = window, .window = std::make_unique<gpu::Window>(engine.gpu(), window)};
    }
}

void Presenter::set_venue(std::shared_ptr<const PreparedVenue> venue) {
    if (venue->spots->lamps.empty()) {
        sampler_.reset();
    } else {
        lamps_ = &board_.memory(Board::Part::lamps).as<output::dmx::LampBoard>();
        (sampler_ ? *sampler_ : sampler_.emplace(engine_.gpu(), *lamps_)).set(venue->spots);
    }
    if (const auto own = screens_.find(""); own != screens_.end()) {
        own->second.shown = venue->venue.monitor;
    }
    outputs_.set_venue(std::move(venue));
    repaint();
}

void Presenter::set_places(std::span<const Place> places) {
    std::erase_if(screens_, [&](const auto& entry) {
        return !entry.first.empty() && std::ranges::none_of(places, [&](const Place& place) {
            return place.output == entry.first && place.window == entry.second.id;
        });
    });
    for (const Place& place : places) {
        Screen& screen = screens_[place.output];
        screen.id = place.window;
        screen.shown = place.shown;
    }
    errors_changed_ = true;
    repaint();
}

void Presenter::repaint() {
    std::ranges::for_each(screens_ | std::views::values, [](Screen& screen) { screen.has.reset(); });
}

void Presenter::picture_changed() {
    outputs_.sources().picture_changed();
    if (!screens_.empty()) { // Or what a blackout hid could come back with the small copy.
        still_.outdate();
    }
}

void Presenter::forget() {
    outputs_.forget();
    if (sampler_) {
        sampler_->forget();
    }
    repaint();
}

void Presenter::post_graph_master() {
    const output::Master asked = outputs_.graph_master();
    output::Master before = shared_.master.graph.read();
    if (asked == before) {
        return;
    }
    shared_.master.graph.post(asked);
    if (lamps_ != nullptr) {
        lamps_->bell.ring();
    }
    if (before.fader = asked.fader; asked != before) {
        send_(Message{Message::Kind::master}.pack());
    }
}

void Presenter::attempt(Clock::time_point& retry_at, std::string& error, std::string_view name, auto&& work) {
    if (error.empty() || Clock::now() >= retry_at) {
        try {
            work();
            errors_changed_ |= !std::exchange(error, {}).empty();
        } catch (const gpu::DeviceLost&) {
            throw;
        } catch (const Error& failure) {
            error = fmt::format("{}: {}", name.empty() ? "the window" : name, failure.what());
            retry_at = Clock::now() + 1s;
            errors_changed_ = true;
        }
    }
    due_ = error.empty() ? due_ : std::min(due_, retry_at);
}

void Presenter::present(const std::string& name, Screen& screen) {
    Outputs::Port* port = screen.shown && screen.id != 0 ? outputs_.find(name) : nullptr;
    const std::optional<output::Feed> feed = port != nullptr ? outputs_.feed(*port) : std::nullopt;
    if (!feed || screen.has == std::pair(*feed, outputs_.level())) {
        return;
    }
    const bool as_drawn = feed->image == engine_.images().picture() && outputs_.level() == 1;
    if (!as_drawn && !port->projector.ready()) {
        return wake_in(pipeline_interval);
    }
    if (as_drawn && !engine_.gpu().is_cpu()) { // So that the first move of the master waits for no pipeline.
        port->projector.ready();
        outputs_.sources().ready();
    }
    if (!screen.window) {
        screen.window = std::make_unique<gpu::Window>(engine_.gpu(), screen.id);
    }
    // A lone window may be waited for. One of several would hold up the rest.
    Outcome outcome = screens_.size() == 1 && name.empty() && !sampler_ ? Outcome::shown : screen.window->make_room();
    if (outcome == Outcome::shown) {
        const Size size = name.empty() ? feed->canvas : screen.window->size();
        outcome = screen.window->present(as_drawn ? feed->image : port->projector.draw(*feed, outputs_.level(), size));
    }
    if (outcome == Outcome::shown) {
        screen.has = {*feed, outputs_.level()};
        ++shared_.pictures.at(port->settings != nullptr ? port->settings->number : 0);
        still_.presented();
    } else if (outcome == Outcome::skipped) {
        wake_in(room_interval);
    } else {
        screen = {};
    }
}

void Presenter::sample_lamps() {
    if (sampler_ && sampler_->ready()) {
        sampler_->record(outputs_.sources());
    } else if (sampler_) {
        wake_in(pipeline_interval);
    }
}

void Presenter::before_draw(Patience patience) {
    if (const output::Master master = shared_.master.at(Clock::now());
        master.freeze && engine_.images().whole() && epoch_ == engine_.gpu().epoch()) {
        attempt(freeze_retry_at_, freeze_error_, "the freeze", [&] {
            if (patience == Patience::exact || outputs_.sources().ready()) {
                outputs_.follow(master);
            }
        });
    }
}

void Presenter::present() {
    due_ = Clock::time_point::max();
    post_graph_master();
    if (std::exchange(epoch_, engine_.gpu().epoch()) != engine_.gpu().epoch()) {
        forget();
    }
    const Clock::time_point now = Clock::now();
    output::Master master = shared_.master.at(now);
    const bool whole = engine_.images().whole();
    bool holding = false; // Until it can freeze them, the windows keep what they have.
    if (!master.freeze) {
        errors_changed_ |= !std::exchange(freeze_error_, {}).empty();
    } else if (whole) {
        attempt(freeze_retry_at_, freeze_error_, "the freeze", [&] {
            holding = !outputs_.sources().ready();
            holding ? wake_in(pipeline_interval) : outputs_.follow(master);
        });
    }
    if (whole && !holding) {
        master.freeze = master.freeze && freeze_error_.empty(); // One that fails must not take the rest with it.
        outputs_.follow(master);
        for (auto& entry : screens_) {
            attempt(entry.second.retry_at, entry.second.error, entry.first,
                    [&] { present(entry.first, entry.second); });
        }
        attempt(lamps_retry_at_, lamps_error_, "the fixtures", [this] { sample_lamps(); });
    }
    if (is_seen() && shared_.master.fading(now)) {
        wake_in(fade_interval);
    }
    still_.update(whole && !master.freeze ? engine_.images().picture() : gpu::Image{});
    if (std::exchange(errors_changed_, false)) {
        error_ = freeze_error_.empty() ? lamps_error_ : freeze_error_;
        for (const Screen& screen : screens_ | std::views::values) {
            error_ += (error_.empty() || screen.error.empty() ? "" : "; ") + screen.error;
        }
    }
}

void Presenter::submitted() {
    if (!engine_.images().whole()) {
        forget();
    }
    if (sampler_) {
        sampler_->sent();
    }
    for (Screen& screen : screens_ | std::views::values) {
        if (screen.has && screen.window && screen.window->missed()) {
            screen.has.reset();
            wake_in(room_interval);
        }
    }
}

gpu::Image Presenter::draw(std::string_view name) {
    outputs_.follow(shared_.master.at(Clock::now()));
    if (const Outputs::Port* port = outputs_.find(name); port != nullptr && !outputs_.feed(*port)) {
        engine_.redraw(Patience::exact); // Its source has only just been asked for.
        picture_changed();
    }
    const auto screen = screens_.find(name);
    const bool sized = screen != screens_.end() && screen->second.window && screen->second.window->size().area() != 0;
    return outputs_.draw(name, sized ? std::optional(screen->second.window->size()) : std::nullopt);
}

} // namespace ghost::engine
