/// `ghostlight-midi in|out NAME` passes MIDI between the ports that match NAME and the socket that it is handed, until
/// that is hung up. io/midi/bridge.hpp starts it.

#include "base/mailbox.hpp"
#include "base/process.hpp"
#include "io/midi/program/patchbay.hpp"
#include "io/midi/program/sent.hpp"
#include "io/midi/records.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>

#include <array>
#include <cstdio>
#include <mutex>

namespace ghost::io {
namespace {

using namespace std::chrono_literals;

constexpr int socket = first_passed_descriptor;

/// The way to our parent, for any thread.
class Upstream {
public:
    void send(const MidiRecord& record) {
        const std::scoped_lock lock(mutex_);
        writer_.add(record);
        // While the socket is full, messages gather into a few large packets.
        if (!behind_ && !writer_.flush(socket)) {
            behind_ = true;
            fell_behind_.wake();
        }
    }

    /// Sleeps until the deadline, or until the socket has one of `events`. False once it is hung up.
    bool wait(short events, Clock::time_point deadline) {
        fell_behind_.run();
        {
            const std::scoped_lock lock(mutex_);
            behind_ = !writer_.flush(socket);
            events = static_cast<short>(events | (behind_ ? POLLOUT : 0));
        }
        std::array watched{pollfd{socket, events}, pollfd{fell_behind_.descriptor(), POLLIN}};
        poll_until(watched, deadline);
        return (watched[0].revents & POLLHUP) == 0;
    }

private:
    std::mutex mutex_;
    MidiRecordWriter writer_;
    bool behind_ = false;
    Mailbox fell_behind_;
};

struct Source {
    Upstream& upstream;
    std::string port;
    RtMidiIn midi;
};

std::shared_ptr<RtMidi> make_input(Upstream& upstream, RtMidi::Api api, const std::string& client, std::string port) {
    const std::shared_ptr<Source> source(new Source{upstream, std::move(port), RtMidiIn(api, client)});
    source->midi.ignoreTypes(false, false, true);
    source->midi.setCallback(
        [](double, std::vector<unsigned char>* bytes, void* from) {
            const Source& heard = *static_cast<Source*>(from);
            heard.upstream.send({.time = Clock::now(), .port = heard.port, .bytes = *bytes});
        },
        source.get());
    return {source, &source->midi};
}

void send(const Patchbay::Connection& connection, std::span<const std::uint8_t> message) try {
    dynamic_cast<RtMidiOut&>(*connection.midi).sendMessage(message.data(), message.size());
} catch (const RtMidiError&) { // NOLINT(bugprone-empty-catch): the port has gone, which the next scan finds
}

/// Outlives our parent, however that ends, by just long enough to end its notes.
void linger() {
    prctl(PR_SET_PDEATHSIG, 0);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        std::signal(signal, SIG_IGN);
    }
    std::thread([] {
        wait_for(socket, 0, Clock::now() + std::chrono::years(100));
        std::this_thread::sleep_for(3s);
        _exit(1);
    }).detach();
}

/// A JACK server stalls for five seconds if a client opens or closes while another is closing, so bridges take turns
/// at that, by a lock on their program.
class Turn {
public:
    /// Goes ahead anyway at the deadline.
    explicit Turn(Clock::time_point deadline) {
        while (program_ && flock(program_.get(), LOCK_EX | LOCK_NB) != 0 && Clock::now() < deadline) {
            std::this_thread::sleep_for(2ms);
        }
    }

private:
    Descriptor program_{open("/proc/self/exe", O_RDONLY | O_CLOEXEC)};
};

void run(bool input, std::string name) {
    Upstream upstream;
    std::optional<Turn> closing;
    const auto make = [&](RtMidi::Api api, const std::string& client, std::string port) -> std::shared_ptr<RtMidi> {
        return input ? make_input(upstream, api, client, std::move(port)) : std::make_shared<RtMidiOut>(api, client);
    };
    // Our parent starts another, with a fresh libjack.
    Patchbay patchbay(input, std::move(name), make, [] { _exit(0); });
    SentMidi sent;
    MidiRecordReader reader;
    const auto send_all = [&](const std::vector<SentMidi::Message>& messages, bool only_fresh) {
        for (const auto& [port, connection] : patchbay.connections()) {
            for (std::size_t index = 0; index < messages.size() && (connection.fresh || !only_fresh); ++index) {
                send(connection, messages[index]);
            }
        }
    };

    std::optional<std::string> told;
    Clock::time_point next_scan;
    for (bool open = true; open;) {
        if (Clock::now() >= next_scan) {
            const Turn turn(Clock::now() + (input || !told ? 300ms : 0ms)); // An output has messages to send meanwhile.
            if (std::string ports = patchbay.scan(); ports != told) {
                upstream.send({.kind = MidiRecord::Kind::ports,
                               .bytes = {reinterpret_cast<const std::uint8_t*>(ports.data()), ports.size()}});
                told = std::move(ports);
            }
            send_all(sent.settings(), true);
            next_scan = Clock::now() + 200ms;
        }
        open = upstream.wait(POLLIN, next_scan);
        while (const std::optional<MidiRecord> record = reader.next(socket)) {
            sent.add(record->bytes);
            for (const auto& [port, connection] : patchbay.connections()) {
                send(connection, record->bytes);
            }
        }
    }
    send_all(sent.endings(), false);
    if (!input) {
        patchbay.await_delivery();
    }
    closing.emplace(Clock::now() + 500ms);
}

} // namespace
} // namespace ghost::io

int main(int argc, char** argv) {
    if (argc != 3) {
        std::fputs("ghostlight starts this program when a show uses MIDI.\n", stderr);
        return 2;
    }
    ghost::io::linger();
    ghost::io::run(std::string_view(argv[1]) == "in", argv[2]);
}
