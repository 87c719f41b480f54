#include "engine/outputs/desk.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "control/memo.hpp"
#include "engine/session.hpp"

#include <nlohmann/json.hpp>

namespace ghost::engine {

using Kind = Message::Kind;

OutputDesk::OutputDesk(Session& session) : session_(session), shared_(OutputBoard::of(session.board())) {
    shared_.master.manual.post({});
    shared_.master.graph.post({});
}

Clock::time_point OutputDesk::attend() {
    follow_safe_image();
    if (transmitter_) {
        transmitter_->set({layout(), safe_image_, session_.show().document().settings().size,
                           session_.engine_ready() && !session_.gpu_failed(), session_.given_up()});
    }
    return journal_.poll();
}

void OutputDesk::follow_safe_image() {
    const std::filesystem::path file = session_.safe_image();
    const bool same_file = std::exchange(safe_file_, file) == file;
    const bool same_version = std::exchange(safe_version_, session_.safe_image_version()) == safe_version_;
    if (!same_file || !same_version) {
        loader_.add([this, file, same_file] {
            auto picture = std::make_shared<output::Bitmap>();
            try {
                *picture = file.empty() ? output::Bitmap() : output::Bitmap::load(file);
            } catch (const std::exception& error) {
                log::error("the safe image is not loaded: {}", error.what());
                if (same_file) { // A bad save leaves the last good one.
                    return;
                }
            }
            const std::scoped_lock lock(mutex_);
            loaded_ = std::move(picture);
            wake_();
        });
    }
    std::unique_lock lock(mutex_);
    if (loaded_ || (!safe_image_ && file.empty())) {
        safe_image_ = loaded_ ? std::exchange(loaded_, nullptr) : std::make_shared<output::Bitmap>();
        lock.unlock();
        send_safe_image();
    }
}

void OutputDesk::send_safe_image() const {
    if (safe_image_) {
        const auto& [size, rgba8] = *safe_image_;
        session_.send({Kind::safe_image,
                       {std::to_string(size.width), std::to_string(size.height),
                        std::string_view(reinterpret_cast<const char*>(rgba8.data()), rgba8.size())}});
    }
}

void OutputDesk::send_places() const {
    std::vector<std::string> fields;
    for (const Placement::Window& window :
         placement_ ? std::span(placement_->windows) : std::span<Placement::Window>()) {
        if (window.id != 0) {
            fields.insert(fields.end(),
                          {window.output, std::to_string(window.id), window.state == "shown" ? "1" : "0"});
        }
    }
    session_.send({Kind::places, {fields.begin(), fields.end()}});
}

void OutputDesk::engine_started() {
    if (venue_) {
        session_.send({Kind::venue, {venue_->text()}});
        send_places();
    }
    send_safe_image();
}

void OutputDesk::place(Placement placement) {
    for (const Placement::Window& window : placement.windows) {
        const auto had_state = [&](const Placement::Window& old) {
            return old.output == window.output && old.state == window.state;
        };
        if (!placement_ || std::ranges::none_of(placement_->windows, had_state)) {
            session_.add_event("output_changed", {{"output", window.output}, {"state", window.state}});
            log::info("the output \"{}\" is {}", window.output, window.state);
        }
    }
    placement_ = std::move(placement);
    if (venue_) {
        send_places();
    }
}

void OutputDesk::set_master(const output::Master& master, double seconds) {
    const Clock::time_point now = Clock::now();
    output::Manual manual = shared_.master.manual.read();
    if (master.fader != manual.master.fader || seconds >= 0) {
        manual = {{}, manual.at(now).fader, now, now + from_seconds(std::max(seconds, 0.0))};
    }
    manual.master = master;
    shared_.master.manual.post(manual);
    session_.send({Kind::repaint});
    master_changed();
}

void OutputDesk::master_changed() {
    if (transmitter_) {
        transmitter_->wake();
    }
    session_.add_event("master_changed", master_status());
}

OpenVenue& OutputDesk::venue() const {
    if (!venue_) {
        fail("no venue is open; play with --venue, or use venue_open");
    }
    return *venue_;
}

void OutputDesk::open(const std::filesystem::path& file, bool create, bool discard) {
    if (!discard && venue_ && venue_->has_unsaved_edits()) {
        fail("the venue has unsaved edits; save it, or open with \"discard\"");
    }
    venue_ =
        std::make_unique<OpenVenue>(file, create, venue_ ? venue_->revision() + 1 : 0, [this](std::string_view patch) {
            journal_.patched(patch);
            venue_changed();
        });
    if (journaled_) {
        journal_.opened(*venue_);
    }
    session_.files_changed();
    venue_changed();
}

void OutputDesk::keep_journal(bool recover) {
    journaled_ = true;
    journal_.enable(wake_);
    if (venue_) {
        journal_.opened(*venue_);
    }
    if (recover) {
        journal_.resume();
    }
}

void OutputDesk::venue_changed() {
    Board& board = session_.board();
    if (!transmitter_ && !layout()->fixtures.empty() && !control::Memo(board.memory(Board::Part::control)).isolated()) {
        transmitter_.emplace(board.memory(Board::Part::lamps).as<output::dmx::LampBoard>(), shared_.master,
                             real_path(venue_->own_file()).string());
    }
    session_.send({Kind::venue, {venue_->text()}});
    session_.add_event("venue_changed", {{"revision", venue_->revision()}});
}

void OutputDesk::file_changed(const std::filesystem::path& file) {
    if (venue_ && file == venue_->own_file()) {
        if (const std::string_view kind = venue_->file_changed(); !kind.empty()) {
            file_event(kind);
        }
    }
}

void OutputDesk::file_event(std::string_view kind) {
    Json details{{"file", venue_->own_file().string()}};
    if (venue_->stale().empty()) {
        journal_.rebased();
    } else {
        log::error("the venue stays as it was: {}", venue_->stale());
        details["message"] = venue_->stale();
    }
    session_.add_event(kind, details);
}

} // namespace ghost::engine
