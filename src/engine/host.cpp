#include "engine/host.hpp"

#include "base/hash.hpp"
#include "base/process.hpp"
#include "control/live.hpp"
#include "control/memo.hpp"
#include "engine/outputs/presenter.hpp"
#include "engine/screenshot.hpp"
#include "engine/turnstile.hpp"
#include "io/audio/sounds.hpp"
#include "nodes/shaders/shaders.hpp"
#include "physics/world.hpp"
#include "video/media.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>

namespace ghost::engine {

using Kind = Message::Kind;
using namespace std::chrono_literals;

Host::Host(const HostOptions& options, Board& board, std::function<void(std::string)> send)
    : board_(board), send_(std::move(send)), engine_(options.engine, [this] { inbox_.wake(); }),
      standing_(board.read()), state_log_(board), most_frames_(options.most_frames) {
    controls_ = std::make_unique<control::Live>(engine_.control(), board_.memory(Board::Part::control),
                                                board_.memory(Board::Part::tape), [this] { inbox_.wake(); });
    if (control::Memo(board_.memory(Board::Part::control)).isolated()) {
        conductor_.isolate();
    }
    engine_.media().hosted = true;
    board_.pulse().on_cpu = engine_.gpu().is_cpu();
    engine_.gpu().mark_waits(board_.pulse().waits);
    engine_.shaders().keep_in(board_.memory(Board::Part::shaders));
    presenter_ = std::make_unique<Presenter>(engine_, board_, send_, options.window);
}

Host::~Host() = default;

void Host::run() {
    while (!ended_) {
        wait_for(inbox_.descriptor(), POLLIN, loaded_ ? std::min(next_turn(), recovery_.next_turn()) : next_turn());
        ++board_.pulse().turns;
        governor_.begin_turn();
        inbox_.run();
        if (loaded_ && !ended_) {
            try {
                turn();
            } catch (const gpu::DeviceLost& loss) {
                recover(loss);
            }
        }
        ++board_.pulse().turns;
    }
}

Clock::time_point Host::next_turn() const {
    Clock::time_point next = Clock::time_point::max();
    if (warm_up_deadline_) {
        return *warm_up_deadline_ > Clock::now() ? *warm_up_deadline_ : next;
    }
    if ((!grants_.empty() && !saving_) || !screenshots_.empty() ||
        (loaded_ && watcher_.waiting() && (standing_.paused || !may_run()))) {
        return {};
    }
    next = presenter_->due();
    return loaded_ && !standing_.paused && may_run() ? std::min(next, standing_.due) : next;
}

void Host::turn() {
    const bool playing = !standing_.paused && may_run();
    arrived_ |= engine_.poll_files();
    const std::optional<Patience> redraw = recovery_.begin_turn(standing_.timeline.frames_run(), playing);
    const std::int64_t drawn = standing_.frames_drawn;
    bool only_watched = false;
    if (warm_up_deadline_) {
        warm_up();
    } else if (redraw) {
        draw(nullptr, *redraw);
    } else if (!grants_.empty() && grants_.front().frames > 0 && may_run()) {
        --grants_.front().frames;
        install();
        draw(&take_step(), Patience::exact);
        standing_.due = Clock::now() + from_seconds(1 / standing_.timeline.fps());
    } else if (playing && Clock::now() >= standing_.due) {
        install();
        draw(&take_ticks(), Patience::live);
    } else if (!screenshots_.empty()) {
        draw(nullptr, playing ? Patience::live : Patience::exact);
    } else if (!playing && (arrived_ || (stale_ && (presenter_->is_seen() || engine_.sounds().is_heard()))) &&
               pins_settled()) {
        draw(nullptr, Patience::exact);
    } else if (!playing && watcher_.waiting()) {
        only_watched = !stale_ && !arrived_;
        draw(nullptr, Patience::exact);
    }
    engine_.sounds().play(playing && may_run());
    attend_to_pins();
    if (!warm_up_deadline_) {
        watcher_.serve(standing_.frames_drawn != drawn, playing);
        standing_.frames_drawn -= only_watched ? 1 : 0; // Watchers take it as a sign that the picture has changed.
        presenter_->present();
        commit();
    }
    if (!controls_->flush()) { // After the commit, so that no engine sends it again.
        inbox_.wake();
    }
    governor_.before_submit();
    recovery_.submit(standing_.timeline.frames_run(), !playing && (grants_.empty() || grants_.front().frames == 0));
    governor_.end_turn();
    presenter_->submitted();
    if (!warm_up_deadline_) {
        report();
        take_screenshots();
    }
    settle_grants();
    if (!may_run() && !warm_up_deadline_ && !std::exchange(finished_, true)) {
        send_(Message{Kind::finished}.pack());
    }
}

void Host::recover(const gpu::DeviceLost& loss) {
    commit(); // The graph may have run its frame.
    if (const std::uint64_t blamed = recovery_.recover(loss); blamed != 0) {
        quarantined_.push_back(blamed);
        quarantine(quarantined_);
    }
}

void Host::warm_up() {
    const std::int64_t drawn = standing_.frames_drawn;
    // What a held show draws is kept for its stepped frames, which have to be those of `render`.
    draw(nullptr, standing_.paused ? Patience::exact : Patience::live);
    standing_.frames_drawn = drawn;
    if ((!engine_.images().warm() && !standing_.paused) || !engine_.images().whole() ||
        ((engine_.assets().pending() || engine_.pin_requests().waiting() || engine_.media().pending()) &&
         Clock::now() < warm_up_deadline_)) {
        return;
    }
    warm_up_deadline_.reset();
    ++standing_.frames_drawn;
    if (standing_.timeline.frames_run() == 0) {
        if (!standing_.paused) {
            conductor_.await_peers();
        }
        standing_.due = Clock::now();
    }
    report();
    commit();
    send_(Message{Kind::ready, {engine_.gpu().name()}}.pack());
}

const graph::Frame& Host::take_ticks() {
    const Clock::duration period = from_seconds(1 / standing_.timeline.fps());
    const std::int64_t ticks = 1 + ((Clock::now() - standing_.due) / period); // A late show keeps time, and skips.
    standing_.due += ticks * period;
    return conductor_.play(ticks, standing_.due - period);
}

const graph::Frame& Host::take_step() {
    const gpu::Waiting marked = engine_.gpu().waiting(); // Here and below, an LTC file may be waited for.
    return conductor_.step();
}

void Host::retime() {
    const gpu::Waiting marked = engine_.gpu().waiting();
    conductor_.retime(engine_.settings(), engine_.evaluator().netlist().folder);
}

void Host::reload(const std::filesystem::path& file) {
    engine_.assets().reload(file);
    conductor_.reload(file);
}

void Host::draw(const graph::Frame* frame, Patience patience) {
    presenter_->before_draw(patience);
    if (frame == nullptr) {
        remember_pins();
    }
    install();
    watcher_.before_draw();
    engine_.shaders().starting = warm_up_deadline_.has_value();
    using enum Governor::Draw;
    const bool live = patience == Patience::live && !standing_.paused && (frame != nullptr || may_run());
    governor_.before_draw(live ? (frame != nullptr ? played : redrawn) : full, standing_.timeline.frames_run());
    {
        const control::Live::Draw controlled(*controls_, frame, patience == Patience::exact);
        standing_.orders = std::max(standing_.orders, frame != nullptr ? controls_->last_order() : 0);
        if (frame != nullptr ? engine_.run(*frame, patience) : engine_.redraw(patience)) {
            presenter_->picture_changed();
        }
    }
    ++standing_.frames_drawn;
    if (frame != nullptr) {
        retire(std::exchange(ran_, {}));
        tell_dropped_ticks(*frame);
        engine_.sounds().keep_time({frame->seconds, standing_.due - from_seconds(1 / standing_.timeline.fps()),
                                    patience == Patience::live ? standing_.timeline.sync().speed : 0});
    }
    ran_current_ = !ran_.evaluator;
    stale_ = engine_.images().building();
    arrived_ = false;
}

void Host::tell_dropped_ticks(const graph::Frame& frame) {
    if (const std::uint32_t dropped = engine_.physics().step().dropped;
        dropped != 0 && Clock::now() > told_dropped_ + 1s) {
        told_dropped_ = Clock::now();
        send_(Message{Kind::event,
                      {"physics_behind", fmt::format(R"({{"frame":{},"dropped":{}}})", frame.index, dropped)}}
                  .pack());
    }
}

void Host::take_screenshots() {
    for (; !screenshots_.empty() && !recovery_.mending(); screenshots_.erase(screenshots_.begin())) {
        try {
            try {
                take_screenshot(screenshots_.front());
            } catch (const gpu::OutOfMemory&) { // It may pass at once.
                take_screenshot(screenshots_.front());
            }
        } catch (const gpu::DeviceLost&) {
            throw;
        } catch (const Error& error) {
            reply(screenshots_.front().id(), {.error = error.what()});
        }
    }
}

void Host::take_screenshot(const Call& call) {
    if (!engine_.images().whole()) {
        fail("there is no picture: out of GPU memory");
    }
    if (call.command().name == "state_hash") {
        reply_later(call, [hash = engine_.state_hash(), frames = standing_.timeline.frames_run()] mutable {
            return Reply{fmt::format(R"({{"frame":{},"state_hash":"{:016x}"}})", frames, hash())};
        });
        return;
    }
    const graph::Netlist& netlist = engine_.evaluator().netlist();
    const auto node = call.string("node");
    const std::uint32_t value = node ? netlist.find_output(*node) : netlist.output;
    const auto output = call.string("output");
    const bool alpha = call.flag("alpha") && !output;
    const gpu::Image picture = output ? presenter_->draw(*output)
                               : value == netlist.output && !alpha && !stale_
                                   ? engine_.images().picture()
                                   : engine_.images().draw_aside(engine_.wire(value), alpha ? image::Alpha::straight
                                                                                            : image::Alpha::over_black);
    Screenshot shot{engine_.gpu().read_back(picture), engine_.gpu().spec(picture).size, alpha,
                    standing_.timeline.frames_run()};
    engine_.gpu().submit();
    reply_later(call, [shot = std::move(shot), call] {
        return shot.reply(call.integer("max_side").value_or(INT64_MAX), call.request().most_png_bytes);
    });
}

void Host::settle_grants() {
    saving_ = false;
    while (!grants_.empty() && !warm_up_deadline_ && !recovery_.mending() &&
           (grants_.front().frames == 0 || !may_run())) {
        // Many frames can go by between two checkpoints, and those that are acknowledged must not be lost.
        saving_ = grants_.front().asked > 1 && recovery_.saving();
        if (saving_) {
            return;
        }
        reply(grants_.front().id, position());
        grants_.pop_front();
    }
}

void Host::load(Program program, bool fresh) {
    controls_->configure(program.settings, standing_.paused || !loaded_);
    retire(std::exchange(next_, std::move(program)));
    stale_ = true;
    if (fresh) {
        Program nothing = compile(next_.settings, {});
        engine_.swap(nothing);
        retire(std::move(nothing));
        standing_ = {.timeline = clock::Timeline(next_.settings), .paused = standing_.paused};
        quarantined_.clear();
        retire(std::exchange(ran_, {}));
        governor_.reset();
        recovery_.forget();
        board_.post(standing_);
        std::ranges::for_each(grants_, [](Grant& grant) { grant.frames = 0; });
    }
    if (fresh || !loaded_) {
        install();
        engine_.evaluator().watch(board_.pulse().marker);
        state_log_.restore(engine_.evaluator(), standing_);
        controls_->restore(standing_.timeline.frames_run());
        warm_up_deadline_ = Clock::now() + 5s;
        loaded_ = true;
    }
}

void Host::install() {
    if (next_.evaluator) {
        engine_.swap(next_);
        governor_.new_program();
        if (ran_current_ && standing_.paused && standing_.timeline.frames_run() != 0) {
            ran_ = std::exchange(next_, {});
        }
        retire(std::exchange(next_, {}));
        retime();
        engine_.evaluator().quarantine(quarantined_);
        ran_current_ = false;
        new_program_ = true;
    }
}

void Host::retire(Program program) {
    if (program.evaluator) {
        jobs_.add([program = std::move(program)] {});
    }
}

void Host::edit(std::vector<graph::LiteralEdit> edits, const show::Settings& settings) {
    controls_->configure(settings, standing_.paused);
    for (graph::LiteralEdit& edit : edits) {
        (next_.evaluator ? *next_.evaluator : engine_.evaluator()).apply(std::move(edit));
    }
    if (next_.evaluator) {
        next_.settings = settings;
    } else {
        engine_.set_settings(settings);
        retime();
    }
    stale_ = true;
}

void Host::quarantine(std::vector<std::uint64_t> keys) {
    quarantined_ = std::move(keys);
    if (loaded_ && !next_.evaluator) {
        engine_.evaluator().quarantine(quarantined_);
    }
    stale_ = true;
}

void Host::commit() {
    state_log_.write(engine_.evaluator(), standing_, std::exchange(new_program_, false));
    board_.post(standing_);
}

void Host::report() {
    if (const io::Assets& assets = engine_.assets(); assets.files_version() != files_version_) {
        files_version_ = assets.files_version();
        send_(Message{Kind::files, assets.files()}.pack());
    }
    const control::Bulletin& devices = controls_->bulletin();
    if (const auto version =
            hash(presenter_->error(), hash(conductor_.error(), engine_.errors_version())) + devices.problems_version();
        version != errors_version_) {
        errors_version_ = version;
        std::vector<NodeError> errors = engine_.errors();
        for (const std::string& problem : devices.problems()) {
            errors.emplace_back("", problem);
        }
        const std::string frames_run = std::to_string(standing_.timeline.frames_run());
        Message message{Kind::errors, {frames_run}};
        for (const NodeError& error : errors) {
            message.fields.insert(message.fields.end(), {error.node, error.message});
        }
        for (const std::string_view error :
             {std::string_view(conductor_.error()), std::string_view(presenter_->error())}) {
            if (!error.empty()) {
                message.fields.insert(message.fields.end(), {"", error});
            }
        }
        send_(message.pack());
    }
}

void Host::call(const Call& call) {
    try {
        if (const auto answer = call.command().in_engine(*this, call)) {
            board_.post(standing_);
            reply(call.id(), *answer);
        }
    } catch (const Error& error) {
        reply(call.id(), {.error = error.what()});
    }
}

void Host::cancel(RequestId id) {
    if (controls_->receiving()) {
        controls_->receiver().cancel(id);
    }
    watcher_.cancel(id);
    std::erase_if(grants_, [id](const Grant& grant) { return grant.id == id; });
    for (std::vector<Call>* calls : {&screenshots_, &awaiting_pins_}) {
        std::erase_if(*calls, [id](const Call& call) { return call.id() == id; });
    }
}

void Host::reply(RequestId id, const Reply& reply) const {
    send_(Message{Kind::reply, {std::to_string(id), reply.json, reply.png, reply.error}}.pack());
}

void Host::reply_later(const Call& call, std::move_only_function<Reply()> make) {
    jobs_.add([this, call, make = std::move(make)] mutable {
        try {
            reply(call.id(), make());
        } catch (const gpu::DeviceLost&) {
            post([this, call] { this->call(call); });
        } catch (const std::exception& error) {
            reply(call.id(), {.error = error.what()});
        }
    });
}

Reply Host::pause() {
    standing_.paused = true;
    for (Grant& grant : grants_) {
        grant.frames = grant.asked > Turnstile::most_awaited_frames ? 0 : grant.frames;
    }
    return position();
}

Reply Host::resume() {
    standing_.set_paused(false);
    return position();
}

std::optional<Reply> Host::step(RequestId id, std::int64_t frames) {
    standing_.paused = true;
    if (frames == 0) {
        return position();
    }
    grants_.push_back({id, frames, frames});
    return std::nullopt;
}

std::optional<Reply> Host::screenshot(const Call& call) {
    screenshots_.push_back(call);
    return std::nullopt;
}

} // namespace ghost::engine
