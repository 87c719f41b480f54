// The only process that runs a shader compiler, so that no source can crash, hang or exhaust the engine.
#include "base/channel.hpp"
#include "base/process.hpp"
#include "shader/build.hpp"
#include "shader/protocol.hpp"

#include <glslang/build_info.h>
#include <sys/resource.h>

#include <cstdlib>
#include <new>

namespace ghost::shader {
namespace {

using protocol::Kind;

/// Asks the compiler, which does the reading.
class RemoteFiles final : public Files {
public:
    explicit RemoteFiles(Channel& channel) : channel_(channel) {}

    std::optional<std::string> read(const std::string& path) override {
        protocol::Found found = look({path, true});
        return found.exists ? std::optional(std::move(found.text)) : std::nullopt;
    }

    bool exists(const std::string& path) override { return look({path, false}).exists; }

private:
    protocol::Found look(const protocol::Look& look) {
        channel_.send(protocol::encode(Kind::look, look));
        const auto reply = channel_.receive(Clock::time_point::max());
        if (!reply) {
            std::_Exit(0);
        }
        auto found = protocol::decode<protocol::Found>(*reply);
        if (!found.trouble.empty()) {
            throw Error(found.trouble);
        }
        return found;
    }

    Channel& channel_;
};

std::string answer(std::string_view request, Files& files) try {
    if (protocol::kind(request) == Kind::compile) {
        return protocol::encode(Kind::done, build(protocol::decode<Source>(request)));
    }
    if (protocol::kind(request) == Kind::link) {
        return protocol::encode(Kind::done, build(protocol::decode<Linking>(request)));
    }
    const auto load = protocol::decode<protocol::Load>(request);
    return protocol::encode(Kind::done, build(load.file, files, load.device));
} catch (const Error& error) {
    return protocol::encode(Kind::refused, std::string(error.what()));
}

/// Builds a shader for nobody, which makes glslang's tables and the trial's device.
void warm_up(const Device& device, Files& files) {
    const File file{"warm.frag", "/warm.frag", "void main() { gl_FragColor = vec4(1); }"};
    answer(protocol::encode(Kind::load, protocol::Load{file, device}), files);
}

void serve(rlim_t memory_bytes) {
    rlimit memory{};
    getrlimit(RLIMIT_AS, &memory);
    memory.rlim_cur = std::min(memory.rlim_cur, memory_bytes); // Only the soft limit, since a trial run lifts it.
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CORE, &no_core_file);
    setpriority(PRIO_PROCESS, 0, 10); // The frame comes first.
    std::set_new_handler([] { std::_Exit(protocol::out_of_memory); });
    Channel channel{Descriptor(first_passed_descriptor)};
    RemoteFiles files(channel);
    bool resident = false;
    // glslang's tables take 50 MB, so a sandbox that has been idle for a while ends. Another starts when needed.
    for (auto until = Clock::time_point::max(); const auto request = channel.receive(until);) {
        if (protocol::kind(*request) == Kind::stay) {
            resident = true;
            warm_up(protocol::decode<Device>(*request), files);
        } else {
            channel.send(answer(*request, files));
            channel.flush(Clock::time_point::max());
        }
        until = resident ? Clock::time_point::max() : Clock::now() + std::chrono::seconds(5);
    }
}

} // namespace
} // namespace ghost::shader

int main(int argc, char** argv) try {
    const rlim_t memory_bytes = argc == 2 ? std::strtoull(argv[1], nullptr, 10) : 0;
    if (memory_bytes == 0) {
        // The cache is keyed by this program's bytes, so naming the version here also makes it part of the key.
        fmt::println(stderr, "This is Ghostlight's shader compiler (glslang {}.{}.{}). ghostlight starts it by itself.",
                     GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
        return 2;
    }
    ghost::shader::serve(memory_bytes);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
