#include "support/jack.hpp"

#include "base/error.hpp"
#include "support/eventually.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <jack/jack.h>
#include <jack/midiport.h>
#include <sys/file.h>

#include <deque>
#include <mutex>

namespace ghost::test {
namespace {

jack_client_t* open_client(const std::string& name) {
    jack_set_error_function([](const char*) {});
    jack_set_info_function([](const char*) {});
    return jack_client_open(name.c_str(), JackNoStartServer, nullptr);
}

} // namespace

JackServer::JackServer(bool started) {
    // A machine has room for eight servers, and one that was killed keeps its place until its name is used again.
    int turn = 0;
    const bool named = eventually([&] {
        name_ = fmt::format("ghostlight-test-{}", turn++ % 4);
        lock_ = Descriptor(open(fmt::format("/tmp/{}-{}.lock", name_, getuid()).c_str(), O_CREAT | O_CLOEXEC, 0600));
        return flock(lock_.get(), LOCK_EX | LOCK_NB) == 0;
    });
    if (!named) {
        fail("other tests hold every name for a JACK server");
    }
    setenv("JACK_DEFAULT_SERVER", name_.c_str(), 1); // NOLINT(concurrency-mt-unsafe): no thread has started
    if (started) {
        start();
    }
}

void JackServer::start() {
    // A synchronous server waits for a client that is late, where another would go on and lose its MIDI.
    process_ = std::make_unique<Process>(Launch{.arguments = {"jackd", "--name", name_, "--no-realtime", "--sync",
                                                              "--timeout", "500", "-d", "dummy", "-p", "256"},
                                                .environment = {"JACK_NO_AUDIO_RESERVATION=1"},
                                                .output = -1,
                                                .errors = -1});
    jack_client_t* probe = nullptr;
    eventually([&] { return process_->wait({}) || (probe = open_client("probe")) != nullptr; });
    if (probe == nullptr) {
        fail("jackd did not start");
    }
    jack_client_close(probe);
}

void JackServer::stop() {
    if (process_) {
        process_->kill(SIGTERM); // So that it removes its shared memory.
        process_->wait(Clock::now() + std::chrono::seconds(10));
        process_.reset();
    }
}

struct MidiPeer::Client {
    jack_client_t* jack = nullptr;
    jack_port_t* in = nullptr;
    jack_port_t* out = nullptr;
    std::mutex mutex;
    std::deque<Message> unsent;
    std::vector<Message> received;
    int idle_periods = 0; ///< Since the last one with anything to send.

    void process(jack_nframes_t frames) {
        const std::scoped_lock lock(mutex);
        void* heard = jack_port_get_buffer(in, frames);
        jack_midi_event_t event{};
        for (std::uint32_t index = 0; jack_midi_event_get(&event, heard, index) == 0; ++index) {
            received.emplace_back(event.buffer, event.buffer + event.size);
        }
        void* said = jack_port_get_buffer(out, frames);
        jack_midi_clear_buffer(said);
        idle_periods = unsent.empty() ? idle_periods + 1 : 0;
        // Half of the buffer at most: a listener's must also hold what others send.
        for (int room = 1000; room > 0 && !unsent.empty(); --room) {
            if (jack_midi_event_write(said, 0, unsent.front().data(), unsent.front().size()) != 0) {
                break;
            }
            unsent.pop_front();
        }
    }
};

MidiPeer::MidiPeer(const std::string& name) : client_(std::make_unique<Client>()) {
    client_->jack = open_client(name);
    if (client_->jack == nullptr) {
        fail("no JACK server takes the client {}", name);
    }
    client_->in = jack_port_register(client_->jack, "in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
    client_->out = jack_port_register(client_->jack, "out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
    const auto process = [](jack_nframes_t frames, void* client) {
        static_cast<Client*>(client)->process(frames);
        return 0;
    };
    jack_set_process_callback(client_->jack, process, client_.get());
    jack_activate(client_->jack);
}

MidiPeer::~MidiPeer() { jack_client_close(client_->jack); }

int MidiPeer::listeners() const { return jack_port_connected(client_->out); }

int MidiPeer::senders() const { return jack_port_connected(client_->in); }

void MidiPeer::send(const std::vector<Message>& messages) {
    const std::scoped_lock lock(client_->mutex);
    client_->unsent.append_range(messages);
    client_->idle_periods = 0;
}

void MidiPeer::deliver(const std::vector<Message>& messages) {
    send(messages);
    const bool done = eventually([&] {
        const std::scoped_lock lock(client_->mutex);
        return client_->idle_periods >= 2;
    });
    if (!done) {
        fail("the JACK server has stopped");
    }
}

std::vector<MidiPeer::Message> MidiPeer::received() const {
    const std::scoped_lock lock(client_->mutex);
    return client_->received;
}

} // namespace ghost::test
