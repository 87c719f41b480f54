#pragma once

#include "base/jobs.hpp"
#include "base/mailbox.hpp"
#include "engine/board.hpp"
#include "engine/command.hpp"
#include "engine/engine.hpp"
#include "engine/governor.hpp"
#include "engine/message.hpp"
#include "engine/recovery.hpp"
#include "engine/state_log.hpp"
#include "engine/time/conductor.hpp"
#include "engine/watch/watcher.hpp"

#include <deque>

namespace ghost::control {
class Live;
} // namespace ghost::control

namespace ghost::engine {

class Presenter;

struct HostOptions {
    Options engine;
    std::uint32_t window = 0;             ///< An X11 window to present into, if not 0.
    std::int64_t most_frames = INT64_MAX; ///< Counting those that earlier engines ran.
};

/// The frame loop of a playing show. Each turn takes all that has been posted, and then runs a frame or is held.
/// It belongs to the frame thread, except where it says otherwise.
class Host {
public:
    /// `send` is called from any thread, with a packed message for the keeper.
    Host(const HostOptions& options, Board& board, std::function<void(std::string)> send);
    ~Host();

    /// Until `end`.
    void run();
    void end() { ended_ = true; }

    /// From any thread. The work is done at the start of a turn.
    void post(Mailbox::Work work) { inbox_.post(std::move(work)); }
    /// From any thread.
    Program compile(const show::Settings& settings, graph::Netlist netlist) {
        return engine_.compile(settings, std::move(netlist));
    }

    /// Takes the pins that nodes ask for. If exact, it returns the show linked with them, or nothing if another show
    /// is on its way. Otherwise it returns at once, and a program is loaded later.
    using Relinker = std::function<Program(std::vector<graph::PinRequest>, Patience)>;
    void relink_through(Relinker relinker);

    // What the keeper's messages come to.

    /// The program takes over when something is next drawn. If `fresh`, it does so at once, from time 0 and no state.
    void load(Program program, bool fresh);
    void edit(std::vector<graph::LiteralEdit> edits, const show::Settings& settings);
    void files_watched() { engine_.assets().watched(); }
    void reload(const std::filesystem::path& file);
    void call(const Call& call);
    void cancel(RequestId id);
    void quarantine(std::vector<std::uint64_t> keys);
    Presenter& presenter() { return *presenter_; }
    /// A held show is to be drawn again.
    void outdate() { stale_ = true; }
    void stop() { most_frames_ = 0; }

    // For the commands.

    Engine& engine() { return engine_; }
    Watcher& watcher() { return watcher_; }
    Conductor& conductor() { return conductor_; }
    Reply position() const { return {standing_.json()}; }
    /// From any thread.
    void reply(RequestId id, const Reply& reply) const;
    control::Live& controls() { return *controls_; }
    Size picture_size() const { return engine_.options().size.value_or(engine_.settings().size); }
    /// Also ends the steps that run in the background.
    Reply pause();
    Reply resume();
    std::optional<Reply> step(RequestId id, std::int64_t frames);
    std::optional<Reply> read_pin(const Call& call);
    std::optional<Reply> list_pins(const Call& call);
    /// The graph with every edit so far, evaluated.
    graph::Evaluator& with_edits();
    /// The graph that recalls the pins of the last frame that ran, or else `with_edits`.
    graph::Evaluator& last_run();
    /// Makes the reply on another thread. If the device is lost meanwhile, the call is made again.
    void reply_later(const Call& call, std::move_only_function<Reply()> make);
    std::optional<Reply> screenshot(const Call& call);

private:
    struct Grant {
        RequestId id;
        std::int64_t frames; ///< Still to run.
        std::int64_t asked;
    };

    bool may_run() const { return standing_.timeline.frames_run() < most_frames_; }
    /// When there is next something to do, if nothing is posted.
    Clock::time_point next_turn() const;
    void turn();
    void recover(const gpu::DeviceLost& loss);
    /// Draws the held frame until the first picture is whole, so that the clock does not start on a blank one.
    void warm_up();
    /// The frame of the latest tick that has come due.
    const graph::Frame& take_ticks();
    const graph::Frame& take_step();
    void retime();
    void draw(const graph::Frame* frame, Patience patience);
    /// At most once a second.
    void tell_dropped_ticks(const graph::Frame& frame);
    void take_screenshots();
    void take_screenshot(const Call& call);
    void settle_grants();
    /// Swaps in the program that is waiting, if one is.
    void install();
    void retire(Program program);
    /// Before a held show is evaluated again, keeps its pins as the last frame left them.
    void remember_pins();
    /// Sets the files that declare pins loading. Returns whether all is loaded and linked, or there are none.
    bool pins_settled();
    void attend_to_pins();
    /// Tells the keeper which nodes are failing and which files are in use, if that has changed.
    void report();
    /// Puts the state and the standing on the board, as one.
    void commit();

    Board& board_;
    std::function<void(std::string)> send_;
    Mailbox inbox_;
    Engine engine_;
    Governor governor_{engine_, board_, send_};
    Watcher watcher_{*this, governor_};
    std::unique_ptr<control::Live> controls_;
    std::unique_ptr<Presenter> presenter_;
    Standing standing_;
    Conductor conductor_{standing_.timeline, send_};
    StateLog state_log_;
    Recovery recovery_{engine_, board_, send_};
    std::vector<std::uint64_t> quarantined_;
    std::int64_t most_frames_;
    Clock::time_point told_dropped_;
    Program next_;
    Program ran_; ///< That of the last frame that ran, while a held show has gone on to another.
    std::deque<Grant> grants_;
    std::vector<Call> screenshots_;
    std::vector<Call> awaiting_pins_;
    Relinker relinker_;
    std::optional<Clock::time_point> warm_up_deadline_; ///< For the files; set until the first picture is whole.
    std::uint64_t errors_version_ = UINT64_MAX;
    std::uint64_t files_version_ = 0;
    bool loaded_ = false;
    bool new_program_ = true;  ///< Since the last commit.
    bool ran_current_ = false; ///< The engine's program holds the pins of the last frame that ran.
    bool stale_ = false;       ///< The held picture lacks an edit.
    bool arrived_ = false;     ///< It lacks a file that has loaded.
    bool saving_ = false;      ///< A step has run, and its reply waits for the checkpoint.
    bool finished_ = false;
    bool ended_ = false;
    Jobs jobs_; ///< Last, so that no job outlives the rest.
};

} // namespace ghost::engine
