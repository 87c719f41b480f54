#include "io/audio/devices.hpp"

#include "io/audio/samples.hpp"

#include <SDL3/SDL.h>
#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <list>
#include <map>
#include <thread>
#include <utility>

namespace ghost::audio {

using namespace std::chrono_literals;

namespace {

struct Device : DeviceInfo {
    SDL_AudioDeviceID id = 0;
};

SDL_AudioDeviceID default_id(Direction direction) {
    return direction == Direction::input ? SDL_AUDIO_DEVICE_DEFAULT_RECORDING : SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK;
}

std::string name_of(SDL_AudioDeviceID id) {
    const char* name = SDL_GetAudioDeviceName(id);
    return name == nullptr ? "" : name;
}

/// Leaves the formats out: asking for one takes the lock that the device's callback runs under.
std::vector<Device> present_devices() {
    SDL_PumpEvents(); // SDL finishes with unplugged devices here.
    SDL_FlushEvents(SDL_EVENT_FIRST, SDL_EVENT_LAST);
    std::vector<Device> devices;
    for (const Direction direction : {Direction::input, Direction::output}) {
        int count = 0;
        const std::unique_ptr<SDL_AudioDeviceID, void (*)(void*)> ids(
            (direction == Direction::input ? SDL_GetAudioRecordingDevices : SDL_GetAudioPlaybackDevices)(&count),
            SDL_free);
        const std::string usual = name_of(default_id(direction));
        for (const SDL_AudioDeviceID id : std::span(ids.get(), count)) {
            const std::string name = name_of(id);
            devices.push_back({{.name = name, .direction = direction, .is_default = name == usual}, id});
        }
    }
    std::ranges::sort(devices, {}, [](const Device& device) { return std::tie(device.name, device.id); });
    return devices;
}

DeviceInfo with_format(const Device& device) {
    SDL_AudioSpec spec{};
    SDL_GetAudioDeviceFormat(device.id, &spec, nullptr);
    return {device.name, device.direction, spec.channels, spec.freq, device.is_default};
}

const Device* choose(const std::vector<Device>& devices, const Port& port) {
    const Device* best = nullptr;
    for (const Device& device : devices) {
        if (device.direction == port.direction() && (best == nullptr || device.name.size() < best->name.size()) &&
            (port.device().empty() ? device.is_default
                                   : SDL_strcasestr(device.name.c_str(), port.device().c_str()) != nullptr)) {
            best = &device;
        }
    }
    return best;
}

/// A port as the device thread knows it.
class Line {
public:
    explicit Line(std::shared_ptr<Port> port) : port_(std::move(port)) {}
    ~Line() { close(); }
    Line(const Line&) = delete;
    Line& operator=(const Line&) = delete;

    Port& port() const { return *port_; }
    bool is_open() const { return opened_ != 0; }

    /// Moves to the device that the port now names.
    Port::State follow(const std::vector<Device>& devices) {
        const Device* device = choose(devices, *port_);
        if (device == nullptr || device->id != device_) {
            close();
        }
        if (device == nullptr) {
            return Port::State::absent;
        }
        if (!is_open() && !open(*device)) {
            return Port::State::refused;
        }
        return Clock::now() - called_.load() > 3s ? Port::State::stalled : Port::State::open;
    }

private:
    bool open(const Device& device) {
        const int channels =
            port_->direction() == Direction::input ? std::clamp(with_format(device).channels, 1, most_channels) : 2;
        SDL_AudioSpec spec{SDL_AUDIO_F32, channels, sample_rate};
        SDL_SetHint(SDL_HINT_AUDIO_DEVICE_SAMPLE_FRAMES, std::to_string(port_->buffer()).c_str());
        opened_ = SDL_OpenAudioDevice(port_->device().empty() ? default_id(port_->direction()) : device.id, &spec);
        if (!is_open() || !SDL_GetAudioDeviceFormat(opened_, &spec, nullptr) || spec.freq != sample_rate) {
            close();
            return false;
        }
        device_ = device.id;
        channels_ = spec.channels;
        called_ = Clock::now();
        port_->start(channels_);
        // This hook gets the device's own buffer. A stream would put a queue, which allocates, in between.
        return SDL_SetAudioPostmixCallback(opened_, call_back, this);
    }

    void close() {
        if (is_open()) {
            SDL_CloseAudioDevice(std::exchange(opened_, 0));
        }
    }

    static void call_back(void* data, const SDL_AudioSpec* spec, float* samples, int bytes) {
        Line& line = *static_cast<Line*>(data);
        if (spec->channels == line.channels_) { // Otherwise SDL has moved to a new default, and `follow` soon will.
            line.called_ = Clock::now();
            line.port_->process({samples, bytes / sizeof(float)}, line.called_);
        }
    }

    std::shared_ptr<Port> port_;
    SDL_AudioDeviceID device_ = 0;
    SDL_AudioDeviceID opened_ = 0;
    int channels_ = 0;
    std::atomic<Clock::time_point> called_;
};

} // namespace

/// The device thread. It is never joined, because a sound server that hangs would hang whoever waited.
class Devices {
public:
    static Devices& get() {
        static auto* const devices = new Devices;
        return *devices;
    }

    struct User {
        std::shared_ptr<Port> port;
        std::function<void()> changed;
    };

    /// `change(users, questions)` runs under the lock, which is never held around a call of SDL.
    void edit(auto&& change) {
        const std::scoped_lock lock(mutex_);
        change(users_, questions_);
        edited_ = true;
        wake_.notify_one();
    }

private:
    using Question = std::promise<std::vector<DeviceInfo>>;

    Devices() { std::thread(&Devices::run, this).detach(); }

    [[noreturn]] void run() {
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        SDL_SetHint(SDL_HINT_APP_NAME, "Ghostlight");
        SDL_SetHint(SDL_HINT_AUDIO_INCLUDE_MONITORS, "1");
        for (;;) {
            const std::vector<std::shared_ptr<Port>> ports = wait();
            lines_.remove_if([&](const Line& line) {
                return !std::ranges::contains(ports, &line.port(), &std::shared_ptr<Port>::get);
            });
            for (const auto& port : ports) {
                if (std::ranges::none_of(lines_, [&](const Line& line) { return &line.port() == port.get(); })) {
                    lines_.emplace_back(port);
                }
            }
            if (!lines_.empty() || !asked_.empty()) {
                serve();
            }
            // SDL neither connects again nor says that the server has gone. Only an open device shows that it is there.
            if (connected_ && std::ranges::none_of(lines_, &Line::is_open)) {
                SDL_QuitSubSystem(SDL_INIT_AUDIO);
                connected_ = false;
            }
        }
    }

    std::vector<std::shared_ptr<Port>> wait() {
        std::unique_lock lock(mutex_);
        wake_.wait_for(lock, lines_.empty() ? 24h : 200ms, [this] { return edited_; });
        edited_ = false;
        asked_ = std::exchange(questions_, {});
        std::vector<std::shared_ptr<Port>> ports;
        for (const auto& [connection, user] : users_) {
            ports.push_back(user.port);
        }
        return ports;
    }

    void serve() {
        connected_ = connected_ || SDL_InitSubSystem(SDL_INIT_AUDIO);
        const std::vector<Device> devices = connected_ ? present_devices() : std::vector<Device>();
        for (Line& line : lines_) {
            const Port::State state = connected_ ? line.follow(devices) : Port::State::no_server;
            if (line.port().state_.exchange(state) != state) {
                announce(line.port());
            }
        }
        for (Question& question : asked_) {
            std::vector<DeviceInfo> answer(devices.size());
            std::ranges::transform(devices, answer.begin(), with_format);
            question.set_value(std::move(answer));
        }
    }

    void announce(const Port& port) {
        const std::scoped_lock lock(mutex_);
        for (const auto& [connection, user] : users_) {
            if (user.port.get() == &port && user.changed) {
                user.changed();
            }
        }
    }

    std::mutex mutex_; ///< Guards the next three.
    std::map<const Connection*, User> users_;
    std::vector<Question> questions_;
    bool edited_ = false;
    std::condition_variable wake_;

    std::list<Line> lines_;
    std::vector<Question> asked_;
    bool connected_ = false;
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
