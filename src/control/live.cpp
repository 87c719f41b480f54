#include "control/live.hpp"

#include "control/recording.hpp"
#include "show/control_settings.hpp"
#include "show/document.hpp"

namespace ghost::control {
namespace {

using namespace std::chrono_literals;

Clock::time_point deadline(bool patient) { return Clock::now() + (patient ? 1s : 1000us); }

} // namespace

Live::Live(Service& service, SharedMemory& memo, SharedMemory& tape, std::function<void()> wake)
    : service_(service), memo_(memo), tape_(tape), bulletin_(std::move(wake)) {
    service_.set_mode(tape_.state() == Tape::State::on ? Service::Mode::recording : Service::Mode::live);
}

Receiver& Live::receiver() { return receiver_ ? *receiver_ : receiver_.emplace(inbox_, bulletin_, memo_.isolated()); }

void Live::restore(std::int64_t frames_run) {
    if (std::exchange(restored_, true)) { // What is waiting was meant for the show before.
        begin_frame(true);
    }
    memo_.restore(service_, frames_run);
}

void Live::configure(const show::Settings& settings, bool patient) {
    const auto wanted =
        settings.control ? std::pair(settings.control->osc_bind, settings.control->osc_port) : decltype(osc_)();
    if (std::exchange(osc_, wanted) != wanted) {
        receiver().listen(wanted.first, wanted.second);
        receiver().catch_up(deadline(patient));
    }
}

void Live::order(std::uint64_t serial, std::span<const std::byte> events) {
    Events more;
    more.assign(events);
    orders_.add(more);
    last_order_ = serial;
}

Live::Draw::Draw(Live& live, const graph::Frame* frame, bool patient) : live_(live), frame_(frame) {
    if (frame_ != nullptr) {
        live_.begin_frame(patient);
    }
}

Live::Draw::~Draw() {
    live_.record_edits();
    if (frame_ != nullptr) {
        live_.end_frame(*frame_);
    }
}

void Live::record_edits() {
    if (std::exchange(recorded_edits_, edits_) != edits_ && tape_.state() == Tape::State::on) {
        records_.clear();
        Record::write(records_, Record::Kind::edited, std::to_string(edits_));
        tape_.put(records_);
    }
}

void Live::begin_frame(bool patient) {
    if (receiver_ && (!receiver_->flooded() || patient)) {
        receiver_->catch_up(deadline(patient));
    }
    inbox_.take(taken_, deadline(patient));
    taken_.add(orders_);
    orders_.clear();
    service_.deliver(taken_);
}

void Live::end_frame(const graph::Frame& frame) {
    if (!service_.events().empty()) {
        memo_.save(service_, frame.index + 1);
    }
    if (tape_.state() == Tape::State::on) {
        records_.clear();
        Record::write_frame(records_, frame, service_.events(), service_.streams());
        tape_.put(records_);
    }
    service_.streams().clear();
    service_.gather();
}

bool Live::flush() {
    if (!service_.claims().empty()) {
        receiver().claim(std::exchange(service_.claims(), {}));
    }
    if (memo_.isolated()) {
        service_.outgoing().clear();
    }
    return service_.outgoing().empty() || (sender_ ? *sender_ : sender_.emplace(bulletin_)).send(service_.outgoing());
}

} // namespace ghost::control
