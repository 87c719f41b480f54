#include "shader/compiler.hpp"

#include "base/channel.hpp"
#include "base/disk_cache.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "shader/protocol.hpp"
#include "shader/readings.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>

namespace ghost::shader {
namespace {

using namespace std::chrono_literals;
using protocol::Kind;

constexpr std::size_t most_program_bytes = std::size_t{1} << 30;
/// How long a load that is no longer wanted may go on. Most end by then, which leaves their sandbox warm.
constexpr auto grace = 100ms;

struct Request {
    std::string_view bytes;
    std::string_view name;
    Readings* readings = nullptr;
    std::stop_token stop;
};

struct Sandbox {
    Sandbox(const CompilerOptions& options, std::pair<Descriptor, Descriptor> ends)
        : channel(std::move(ends.first)), process({.arguments = {options.program, std::to_string(options.memory_bytes)},
                                                   .output = -1,
                                                   .descriptors = {ends.second.get()}}) {}

    Channel channel;
    Process process;
    bool busy = true;
    bool has_idled = false;
    bool resident = false; ///< Does not end when idle.
};

} // namespace

class Compiler::State {
public:
    explicit State(CompilerOptions options) : options_(std::move(options)) {}

    Spirv compile(const std::string& request, std::string_view name) {
        DiskCache& cache = open_cache();
        auto reply = cache.find(request);
        if (!reply) {
            reply = ask({request, name});
            cache.store(request, *reply);
        }
        return protocol::decode<Spirv>(*reply);
    }

    Effect load(const std::filesystem::path& file, const LoadOptions& options, Readings& readings) {
        DiskCache& cache = open_cache();
        const protocol::Load load{{options.name.empty() ? file.string() : options.name, file.string(),
                                   readings.read_first(file, options.text)},
                                  options.device};
        const std::string request = protocol::encode(Kind::load, load);
        // An entry is good while the other files that went into it are as they were.
        if (const auto known = cache.find(request)) {
            const auto entry = protocol::decode<protocol::Entry>(*known);
            if (readings.confirm(entry.readings)) {
                return protocol::decode<Effect>(entry.reply);
            }
        }
        const std::string reply = ask({request, load.file.name, &readings, options.stop});
        cache.store(request, protocol::encode(Kind::done, protocol::Entry{readings.all(), reply}));
        return protocol::decode<Effect>(reply);
    }

    /// Has one sandbox get ready and stay, without waiting for it.
    void keep_warm(const Device& device) try {
        const std::scoped_lock lock(mutex_);
        if (stopped_ || std::ranges::contains(sandboxes_, true, &Sandbox::resident)) {
            return;
        }
        auto sandbox = std::ranges::find(sandboxes_, false, &Sandbox::busy);
        if (sandbox == sandboxes_.end()) {
            if (sandboxes_.size() == options_.most_sandboxes) {
                return; // The next load to end does it.
            }
            sandbox = sandboxes_.emplace(sandboxes_.end(), options_, make_socket_pair());
        }
        sandbox->channel.send(protocol::encode(Kind::stay, device));
        sandbox->busy = false;
        sandbox->has_idled = sandbox->resident = true;
        sandboxes_.splice(sandboxes_.begin(), sandboxes_, sandbox); // The first that is idle gets the next request.
        changed_.notify_all();
    } catch (const Error&) {
        return; // The next compile says why no sandbox starts.
    }

    void stop() {
        const std::scoped_lock lock(mutex_);
        stopped_ = true;
        for (const Sandbox& sandbox : sandboxes_) {
            shutdown(sandbox.channel.descriptor(), SHUT_RDWR); // Wakes the thread that waits on it.
        }
        changed_.notify_all();
    }

private:
    using Lease = std::list<Sandbox>::iterator;

    /// The compiler's version is the hash of its program, read on first use so that constructing touches no disk.
    DiskCache& open_cache() {
        const std::scoped_lock lock(mutex_);
        refuse_if_stopped();
        if (!cache_) {
            cache_.emplace("shaders", hash(read_file(options_.program, most_program_bytes)), options_.cache_bytes);
        }
        return *cache_;
    }

    /// The sandbox's `done`. Throws what else it says.
    std::string ask(const Request& request) {
        while (true) {
            const auto sandbox = acquire(request);
            std::optional<std::string> reply;
            try {
                const auto deadline = Clock::now() + options_.time_limit;
                reply = converse(sandbox->channel, request, deadline);
                // One that has been idle may have ended meanwhile: only a new one's death counts.
                if (!reply && (!sandbox->has_idled || !sandbox->channel.closed())) {
                    explain_silence(*sandbox, request.name, deadline);
                }
            } catch (...) {
                discard(sandbox);
                throw;
            }
            if (!reply) {
                discard(sandbox);
                continue;
            }
            release(sandbox);
            if (protocol::kind(*reply) != Kind::done) {
                throw Error(protocol::decode<std::string>(*reply));
            }
            return std::move(*reply);
        }
    }

    /// Sends the request and the files that it turns out to need. Nothing if the sandbox falls silent.
    static std::optional<std::string> converse(Channel& channel, const Request& request, Clock::time_point deadline) {
        channel.send(request.bytes);
        for (auto last_wanted = Clock::now(); Clock::now() < deadline && !channel.closed();) {
            if (!request.stop.stop_requested()) {
                last_wanted = Clock::now();
            } else if (Clock::now() > last_wanted + grace) {
                fail("{} is no longer wanted", request.name);
            }
            const auto message = channel.receive(std::min(deadline, Clock::now() + grace / 4));
            if (message && protocol::kind(*message) != Kind::look) {
                return std::string(*message);
            }
            if (message && request.readings) {
                const auto look = protocol::decode<protocol::Look>(*message);
                channel.send(protocol::encode(Kind::found, request.readings->look(look)));
            }
        }
        return std::nullopt;
    }

    [[noreturn]] void explain_silence(Sandbox& sandbox, std::string_view name, Clock::time_point deadline) {
        {
            const std::scoped_lock lock(mutex_);
            refuse_if_stopped();
        }
        const auto exit = sandbox.process.wait(deadline);
        if (!exit) {
            fail("{} took more than {:g} s to compile", name, milliseconds(options_.time_limit) / 1000);
        }
        if (exit->code == protocol::out_of_memory) {
            fail("{} needs more than {} MiB of memory to compile", name, options_.memory_bytes >> 20);
        }
        fail("the shader compiler {} while compiling {}", exit->describe(), name);
    }

    Lease acquire(const Request& request) {
        std::unique_lock lock(mutex_);
        while (true) {
            refuse_if_stopped();
            if (request.stop.stop_requested()) {
                fail("{} is no longer wanted", request.name);
            }
            if (const auto idle = std::ranges::find(sandboxes_, false, &Sandbox::busy); idle != sandboxes_.end()) {
                idle->busy = true;
                return idle;
            }
            if (sandboxes_.size() < options_.most_sandboxes) {
                return sandboxes_.emplace(sandboxes_.end(), options_, make_socket_pair());
            }
            changed_.wait_for(lock, grace);
        }
    }

    void release(Lease sandbox) {
        const std::scoped_lock lock(mutex_);
        sandbox->busy = false;
        sandbox->has_idled = true;
        changed_.notify_all();
    }

    void discard(Lease sandbox) {
        std::list<Sandbox> doomed; // Killed and reaped after the lock is released.
        const std::scoped_lock lock(mutex_);
        doomed.splice(doomed.end(), sandboxes_, sandbox);
        changed_.notify_all();
    }

    void refuse_if_stopped() const {
        if (stopped_) {
            fail("the shader compiler has been stopped");
        }
    }

    const CompilerOptions options_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<DiskCache> cache_;
    std::list<Sandbox> sandboxes_;
    bool stopped_ = false;
};

std::filesystem::path sandbox_program() {
    return program_file().parent_path().parent_path() / "bin" / "ghostlight-sandbox";
}

Compiler::Compiler(CompilerOptions options) : state_(std::make_unique<State>(std::move(options))) {}

Compiler::~Compiler() = default;

Spirv Compiler::compile(const Source& source) {
    return state_->compile(protocol::encode(Kind::compile, source), source.name);
}

Spirv Compiler::link(const Linking& linking) {
    return state_->compile(protocol::encode(Kind::link, linking), "the surface shader");
}

Effect Compiler::load(const std::filesystem::path& file, const LoadOptions& options) {
    Readings readings;
    const auto keep_warm = [&] {
        if (options.live) {
            state_->keep_warm(options.device);
        }
    };
    try {
        Effect effect = state_->load(std::filesystem::absolute(file), options, readings);
        for (const protocol::Reading& reading : readings.all()) {
            if (!reading.hash) {
                effect.absent.push_back(reading.look.path);
            } else if (reading.look.contents) {
                effect.sources.push_back(reading.look.path);
            }
        }
        keep_warm();
        return effect;
    } catch (const Error& error) {
        keep_warm();
        std::vector<std::string> files;
        for (const protocol::Reading& reading : readings.all()) {
            files.push_back(reading.look.path);
        }
        throw LoadError(error.what(), std::move(files));
    }
}

void Compiler::stop() { state_->stop(); }

} // namespace ghost::shader
