#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "control/receiver.hpp"

#include <fmt/format.h>
#include <sys/epoll.h>

namespace ghost::control {

using namespace std::chrono_literals;

Receiver::Receiver(Inbox& inbox, Bulletin& bulletin, bool isolated)
    : inbox_(inbox), bulletin_(bulletin), isolated_(isolated), watched_(epoll_create1(EPOLL_CLOEXEC)),
      midi_(bulletin, [this](int descriptor, bool on) { watch(descriptor, on); }) {
    if (!watched_) {
        fail_errno("cannot wait for MIDI and OSC");
    }
    watch(mail_.descriptor(), true);
    thread_ = std::jthread(&Receiver::run, this);
}

Receiver::~Receiver() {
    mail_.post([this] { ended_ = true; });
}

void Receiver::watch(int descriptor, bool on) const {
    epoll_event event{.events = EPOLLIN};
    epoll_ctl(watched_.get(), on ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, descriptor, &event);
}

void Receiver::listen(std::string address, std::uint16_t port) {
    mail_.post([this, address = std::move(address), port] {
        if (socket_) {
            watch(socket_->descriptor(), false);
        }
        socket_.reset();
        address_ = address;
        port_ = isolated_ ? 0 : port;
        bulletin_.change([](Bulletin::Facts& facts) { facts.osc_address.clear(); });
        bulletin_.set_problem(hash("OSC input"), "");
    });
}

Clock::time_point Receiver::try_listening() {
    if (port_ == 0 || socket_) {
        return Clock::time_point::max();
    }
    try {
        watch(socket_.emplace(address_, port_).descriptor(), true);
        bulletin_.change([this](Bulletin::Facts& facts) { facts.osc_address = fmt::format("{}:{}", address_, port_); });
        bulletin_.set_problem(hash("OSC input"), "");
    } catch (const Error& error) {
        bulletin_.set_problem(hash("OSC input"), fmt::format("{}; trying again", error.what()));
    }
    return Clock::now() + 250ms;
}

void Receiver::claim(Events claims) {
    mail_.post([this, claims = std::move(claims)] {
        claims.for_each([this](const Event& claim, std::uint32_t) {
            if (claim.kind == Event::Kind::hear_osc) {
                router_.claim(claim.name, static_cast<int>(claim.numbers[0]));
            } else if (!isolated_) {
                midi_.claim(claim.name, static_cast<int>(claim.numbers[0]));
            }
        });
        midi_.settle();
    });
}

void Receiver::learn(std::uint64_t id, Learner::Lesson lesson) {
    mail_.post([this, id, lesson = std::move(lesson)] { learner_.add(id, lesson); });
}

void Receiver::cancel(std::uint64_t id) {
    mail_.post([this, id] { learner_.cancel(id); });
}

void Receiver::inject_osc(std::string packet) {
    mail_.post([this, packet = std::move(packet)] { route(std::as_bytes(std::span(packet))); });
}

void Receiver::inject_midi(Events events) {
    mail_.post([this, events = std::move(events)] { read_.add(events); });
}

void Receiver::catch_up(Clock::time_point deadline) {
    // In this order, since the thread is busy before it reads.
    if (epoll_event event{}; epoll_wait(watched_.get(), &event, 1, 0) == 0 && !busy_) {
        return;
    }
    const std::uint64_t asked = ++asked_;
    mail_.wake();
    std::unique_lock lock(mutex_);
    caught_up_.wait_until(lock, deadline, [&] { return answered_ >= asked; });
}

void Receiver::run() {
    constexpr int most_rounds = 1024; // Enough to empty the fullest socket.
    for (Clock::time_point next = Clock::time_point::max(); !ended_;) {
        wait_for(watched_.get(), POLLIN, next);
        busy_ = true;
        const std::uint64_t asked = asked_;
        int round = 0;
        for (; round < most_rounds && read_some(); ++round) {
            ++rounds_;
        }
        next = std::min(try_listening(), learner_.attend());
        if (const bool wanted = learner_.wants_midi() && !isolated_; std::exchange(learning_midi_, wanted) != wanted) {
            midi_.claim("", wanted ? 1 : -1);
            midi_.settle();
        }
        if (round == most_rounds || asked_ != asked) { // A wake may have been taken with the mail.
            next = {};
        }
        busy_ = false;
        const std::scoped_lock lock(mutex_);
        answered_ = asked;
        caught_up_.notify_one();
    }
}

bool Receiver::read_some() {
    const std::uint64_t packets = facts_.osc_packets;
    mail_.run();
    bool any = socket_ && socket_->read([this](std::span<const std::byte> packet) { route(packet); }) != 0;
    any = midi_.read(read_) || any;
    if (!read_.empty()) {
        inbox_.add(read_);
        learner_.hear(read_);
    }
    if (facts_.osc_packets != packets) {
        bulletin_.change([this](Bulletin::Facts& facts) {
            facts.osc_packets = facts_.osc_packets;
            facts.osc_refused = facts_.osc_refused;
            facts.osc_refusal = facts_.osc_refusal;
            read_.for_each([&](const Event& event, std::uint32_t) {
                facts.last_osc = event.kind == Event::Kind::osc ? event.name : facts.last_osc;
            });
        });
    }
    read_.clear();
    return any && !ended_;
}

void Receiver::route(std::span<const std::byte> packet) {
    ++facts_.osc_packets;
    if (read_.bytes().size() > OscRouter::most_event_bytes / 2) {
        inbox_.add(read_);
        read_.clear();
    }
    if (const std::string_view fault = router_.route(packet, read_); !fault.empty()) {
        ++facts_.osc_refused;
        facts_.osc_refusal = fault;
    }
}

} // namespace ghost::control
