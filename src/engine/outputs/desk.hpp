#pragma once

#include "base/jobs.hpp"
#include "engine/journal.hpp"
#include "engine/outputs/board.hpp"
#include "engine/outputs/open_venue.hpp"
#include "output/displays.hpp"
#include "output/dmx/transmitter.hpp"

namespace ghost::engine {

class Session;

/// What the thread that owns the windows has found and done.
struct Placement {
    struct Window {
        std::string output;
        std::uint32_t id = 0; ///< 0 if it has none yet.
        std::string_view state;
        std::string connector;
        Size size;

        bool operator==(const Window&) const = default;
    };

    std::vector<output::Display> displays;
    std::vector<Window> windows;

    bool operator==(const Placement&) const = default;
};

Json to_json(std::span<const output::Display> displays);

/// The keeper's side of the outputs: the master, the venue, the safe image and the fixtures. None of it needs an
/// engine. For the keeper's thread, except where it says otherwise.
class OutputDesk {
public:
    explicit OutputDesk(Session& session);

    /// `wake` is called from any thread, to have `attend` called.
    void wake_through(std::function<void()> wake) { wake_ = std::move(wake); }
    /// Follows the session. Returns when it is next needed.
    Clock::time_point attend();
    /// Tells a new engine all that it needs.
    void engine_started();
    void file_changed(const std::filesystem::path& file);
    void place(Placement placement);

    /// From any thread.
    const output::MasterBoard& master() const { return shared_.master; }
    /// The fader takes so long to get there. Below 0, a fade that is under way goes on.
    void set_master(const output::Master& master, double seconds);
    /// By a command, or in the graph.
    void master_changed();
    /// Null while it loads, and empty if there is none.
    const std::shared_ptr<const output::Bitmap>& safe_image() const { return safe_image_; }

    void open(const std::filesystem::path& file, bool create, bool discard);
    /// Throws Error if none is open.
    OpenVenue& venue() const;
    /// Null if none is open.
    std::shared_ptr<const output::Venue> layout() const { return venue_ ? venue_->venue() : nullptr; }
    /// The venue has been saved or read again.
    void file_event(std::string_view kind);
    Journal& journal() { return journal_; }
    /// From now on, unsaved edits are kept. If `recover`, those of a host that was interrupted come back.
    void keep_journal(bool recover);

    Json master_status() const;
    Json venue_status() const;
    Json output_status() const;
    /// What is wrong with the venue now, in words.
    std::vector<std::string> errors() const;

private:
    void venue_changed();
    void follow_safe_image();
    void send_places() const;
    void send_safe_image() const;

    Session& session_;
    OutputBoard& shared_;
    std::function<void()> wake_ = [] {};
    std::unique_ptr<OpenVenue> venue_;
    Journal journal_;
    bool journaled_ = false;
    std::optional<Placement> placement_; ///< Nothing without windows.
    std::optional<output::dmx::Transmitter> transmitter_;
    std::filesystem::path safe_file_;
    std::uint64_t safe_version_ = 0;
    std::shared_ptr<const output::Bitmap> safe_image_;
    std::mutex mutex_; ///< Guards the next.
    std::shared_ptr<const output::Bitmap> loaded_;
    Jobs loader_{1}; ///< Last, so that no job outlives the rest.
};

} // namespace ghost::engine
