#include "support/sound_server.hpp"

#include "base/error.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace ghost::test {
namespace {

Finished pactl(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "pactl");
    return run_process({std::move(arguments)}, std::chrono::minutes(1));
}

std::string must(const Finished& finished) {
    if (finished.exit.code != 0) {
        fail("pactl {}: {}", finished.exit.describe(), finished.errors);
    }
    return finished.output;
}

} // namespace

SoundServer::SoundServer(const std::vector<std::string>& sinks) {
    const std::string address = std::getenv("PULSE_SERVER"); // NOLINT(concurrency-mt-unsafe): set once, in main
    const std::string socket = address.substr(address.find(':') + 1);
    std::filesystem::remove(socket);
    Launch launch{.arguments = {"pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
                                "--realtime=no", "--disable-shm=yes", "-L",
                                "module-native-protocol-unix auth-anonymous=1 socket=" + socket},
                  .errors = -1};
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"}) {
        launch.environment.push_back(fmt::format("{}={}", name, folder_.path().string()));
    }
    server_ = std::make_unique<Process>(launch);
    if (!eventually([&] { return std::filesystem::exists(socket) && pactl({"info"}).exit.code == 0; })) {
        fail("pulseaudio did not start");
    }
    for (const std::string& sink : sinks) {
        plug(sink);
    }
}

void SoundServer::plug(const std::string& sink) {
    // A sink that may rewind renders two seconds ahead while it is idle, and a new stream waits for them.
    const std::string module =
        must(pactl({"load-module", "module-null-sink", "sink_name=" + sink, "norewinds=1",
                    "sink_properties=device.description=" + sink, "format=float32le", "rate=48000", "channels=2"}));
    modules_[sink] = module.substr(0, module.find('\n'));
}

void SoundServer::unplug(const std::string& sink) { must(pactl({"unload-module", modules_.at(sink)})); }

std::unique_ptr<Process> SoundServer::play(const std::string& sink, std::span<const float> samples, int channels) {
    const std::filesystem::path file = folder_.write(
        fmt::format("{}.raw", ++played_), {reinterpret_cast<const char*>(samples.data()), samples.size_bytes()});
    return std::make_unique<Process>(
        Launch{.arguments = {"pacat", "--raw", "--format=float32le", "--rate=48000", "--latency-msec=500",
                             fmt::format("--channels={}", channels), "--device=" + sink, file},
               .errors = -1});
}

int SoundServer::streams() {
    return static_cast<int>(std::ranges::count(
        must(pactl({"list", "short", "sink-inputs"})) + must(pactl({"list", "short", "source-outputs"})), '\n'));
}

} // namespace ghost::test
