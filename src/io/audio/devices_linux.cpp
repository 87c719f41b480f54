#include "base/error.hpp"
#include "io/audio/devices.hpp"
#include "io/audio/pulse_linux.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <future>
#include <list>
#include <map>
#include <thread>

namespace ghost::audio {

using namespace std::chrono_literals;

namespace {

/// The lower the better, and SIZE_MAX for a device that is not meant.
std::size_t mismatch(const DeviceInfo& device, const Port& port) {
    const std::string& part = port.device();
    if (device.direction != port.direction() || part.empty()) {
        return device.direction == port.direction() && device.is_default ? 0 : SIZE_MAX;
    }
    if (device.id == part) {
        return 0;
    }
    return strcasestr(device.name.c_str(), part.c_str()) != nullptr ? device.name.size() : SIZE_MAX;
}

/// A port as the device thread knows it.
struct Line {
    /// Moves to the device that the port now names.
    Port::State follow(const pulse::Server& server, const std::vector<pulse::Device>& devices) {
        const auto rank = [this](const DeviceInfo& device) { return mismatch(device, *port); };
        const auto best = std::ranges::min_element(devices, {}, rank);
        if (best == devices.end() || rank(*best) == SIZE_MAX) {
            stream.reset();
            return Port::State::absent;
        }
        if (!stream || stream->device() != best->index) {
            stream.emplace(server, *best, *port);
        }
        const Port::State state = stream->state();
        if (state == Port::State::refused) {
            stream.reset();
        }
        return state == Port::State::opening ? port->state() : state; // A problem stands until it is over.
    }

    std::shared_ptr<Port> port;
    std::optional<pulse::Stream> stream;
};

} // namespace

/// The device thread. It lasts as long as the process, and sleeps while no device is in use.
class Devices {
public:
    static Devices& get() {
        static auto* const devices = new Devices;
        return *devices;
    }

    /// Calls `change(users, questions)` under the lock, which is never held around a callback.
    void edit(auto&& change) {
        const std::scoped_lock lock(mutex_);
        change(users_, questions_);
        edited_ = true;
        wake_.notify_one();
    }

private:
    struct User {
        std::shared_ptr<Port> port;
        std::function<void()> changed;
    };
    using Question = std::promise<std::vector<DeviceInfo>>;

    Devices() { std::thread(&Devices::run, this).detach(); }

    [[noreturn]] void run() {
        setpriority(PRIO_PROCESS, gettid(), -11); // As sound servers do, where that is allowed.
        for (;;) {
            take_edits();
            if (!lines_.empty() || !asked_.empty()) {
                serve();
                std::ranges::for_each(lines_, [this](const Line& line) { set(*line.port, Port::State::no_server); });
                answer({});
            }
            std::unique_lock lock(mutex_);
            wake_.wait_for(lock, lines_.empty() ? 24h : 250ms, [this] { return edited_.load(); });
        }
    }

    /// Until the server or its last user has gone.
    void serve() {
        std::optional<pulse::Server> server;
        try {
            server.emplace();
        } catch (const Error&) { // Where there is no libpulse, there is no server either.
            return;
        }
        const Clock::time_point began = Clock::now();
        for (Clock::time_point due; !server->is_lost() && (!lines_.empty() || !asked_.empty());) {
            if (const bool edited = take_edits(); server->take_news() || edited || Clock::now() >= due) {
                due = Clock::now() + 50ms;
                if (const auto& devices = server->devices()) {
                    std::ranges::for_each(lines_, [&](Line& line) { set(*line.port, line.follow(*server, *devices)); });
                    answer(*devices);
                } else if (Clock::now() - began > 3s) {
                    break;
                }
            }
            server->turn();
        }
        std::ranges::for_each(lines_, [](Line& line) { line.stream.reset(); });
    }

    bool take_edits() {
        if (!edited_) {
            return false;
        }
        std::vector<std::shared_ptr<Port>> ports;
        {
            const std::scoped_lock lock(mutex_);
            edited_ = false;
            std::ranges::move(std::exchange(questions_, {}), std::back_inserter(asked_));
            std::ranges::transform(users_, std::back_inserter(ports),
                                   [](const auto& user) { return user.second.port; });
        }
        lines_.remove_if([&](const Line& line) { return !std::ranges::contains(ports, line.port); });
        for (const auto& port : ports) {
            if (!std::ranges::contains(lines_, port, &Line::port)) {
                lines_.emplace_back().port = port;
            }
        }
        return true;
    }

    void answer(const std::vector<pulse::Device>& devices) {
        for (Question& question : std::exchange(asked_, {})) {
            question.set_value({devices.begin(), devices.end()});
        }
    }

    void set(Port& port, Port::State state) {
        if (port.state_.exchange(state) == state) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        for (const auto& [connection, user] : users_) {
            if (user.port.get() == &port && user.changed) {
                user.changed();
            }
        }
    }

    std::mutex mutex_; ///< Guards the next two.
    std::map<const Connection*, User> users_;
    std::vector<Question> questions_;
    std::atomic<bool> edited_ = false;
    std::condition_variable wake_;

    std::list<Line> lines_;
    std::vector<Question> asked_;
};

std::vector<DeviceInfo> list_devices() {
    std::future<std::vector<DeviceInfo>> answer;
    Devices::get().edit([&](auto&, auto& questions) { answer = questions.emplace_back().get_future(); });
    return answer.wait_for(5s) == std::future_status::ready ? answer.get() : std::vector<DeviceInfo>();
}

std::string Port::problem() const {
    const char* kind = direction_ == Direction::input ? "input" : "output";
    const std::string which =
        device_.empty() ? fmt::format("the default audio {}", kind) : fmt::format("audio {} \"{}\"", kind, device_);
    switch (state()) {
    case State::no_server:
        return which + " is absent: no PulseAudio or PipeWire server answers";
    case State::absent:
        return which + " is absent; `ghostlight devices` lists what is there";
    case State::refused:
        return which + " cannot be opened";
    case State::stalled:
        return which + " has stopped";
    default:
        return {};
    }
}

Connection::Connection(std::shared_ptr<Port> port, std::function<void()> changed) {
    Devices::get().edit([&](auto& users, auto&) { users[this] = {std::move(port), std::move(changed)}; });
}

Connection::~Connection() {
    Devices::get().edit([this](auto& users, auto&) { users.erase(this); });
}

} // namespace ghost::audio
