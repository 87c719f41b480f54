#include "shader/compiler.hpp"

#include "base/channel.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "shader/disk_cache.hpp"
#include "shader/protocol.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <list>
#include <mutex>

namespace ghost::shader {
namespace {

constexpr std::size_t most_program_bytes = std::size_t{1} << 30;

struct Sandbox {
    Sandbox(const CompilerOptions& options, std::pair<Descriptor, Descriptor> ends)
        : channel(std::move(ends.first)), process({.arguments = {options.program, std::to_string(options.memory_bytes)},
                                                   .output = -1,
                                                   .descriptors = {ends.second.get()}}) {}

    Channel channel;
    Process process;
    bool busy = true;
    bool has_answered = false;
};

} // namespace

class Compiler::State {
public:
    explicit State(CompilerOptions options) : options_(std::move(options)) {}

    std::string compile(const Source& source) {
        DiskCache& cache = open_cache();
        const std::string request = protocol::encode(source);
        if (auto known = cache.find(request)) {
            return std::move(*known);
        }
        const std::string reply = ask(request, source.name);
        std::string body = reply.substr(1);
        if (reply[0] != protocol::compiled) {
            throw Error(body);
        }
        cache.store(request, body);
        return body;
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
            cache_.emplace(hash(read_file(options_.program, most_program_bytes)), options_.cache_bytes);
        }
        return *cache_;
    }

    std::string ask(std::string_view request, std::string_view name) {
        while (true) {
            const auto sandbox = acquire();
            try {
                const auto deadline = Clock::now() + options_.time_limit;
                sandbox->channel.send(request);
                if (const auto message = sandbox->channel.receive(deadline)) {
                    std::string reply(*message);
                    release(sandbox);
                    return reply;
                }
                // One that has worked before may have been killed while idle: only a new one's death counts.
                if (!sandbox->has_answered || !sandbox->channel.closed()) {
                    explain_silence(*sandbox, name, deadline);
                }
            } catch (...) {
                discard(sandbox);
                throw;
            }
            discard(sandbox);
        }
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

    Lease acquire() {
        std::unique_lock lock(mutex_);
        while (true) {
            refuse_if_stopped();
            if (const auto idle = std::ranges::find(sandboxes_, false, &Sandbox::busy); idle != sandboxes_.end()) {
                idle->busy = true;
                return idle;
            }
            if (sandboxes_.size() < options_.most_sandboxes) {
                return sandboxes_.emplace(sandboxes_.end(), options_, make_socket_pair());
            }
            changed_.wait(lock);
        }
    }

    void release(Lease sandbox) {
        const std::scoped_lock lock(mutex_);
        sandbox->busy = false;
        sandbox->has_answered = true;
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
    const std::string bytes = state_->compile(source);
    Spirv words(bytes.size() / sizeof(std::uint32_t));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(std::uint32_t));
    return words;
}

void Compiler::stop() { state_->stop(); }

} // namespace ghost::shader
