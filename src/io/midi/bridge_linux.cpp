#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/process.hpp"
#include "io/midi/bridge.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>

namespace ghost::io {

using namespace std::chrono_literals;

bool port_matches(std::string_view name, std::string_view port) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (; port.size() >= name.size(); port.remove_prefix(1)) {
        if (name.empty() || (std::ranges::equal(name, port.substr(0, name.size()), {}, lower, lower) &&
                             (port.size() == name.size() || !is_digit(name.back()) || !is_digit(port[name.size()])))) {
            return true;
        }
    }
    return false;
}

MidiBridge::MidiBridge(std::string direction, std::string name) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_errno("cannot make a socket for the MIDI port \"{}\"", name);
    }
    ours_ = Descriptor(ends[0]);
    theirs_ = Descriptor(ends[1]);
    keeper_ = std::jthread(&MidiBridge::keep_running, this, std::move(direction), std::move(name));
}

MidiBridge::~MidiBridge() {
    outgoing_.flush(ours_.get());
    shutdown(ours_.get(), SHUT_RDWR);
}

void MidiBridge::keep_running(const std::string& direction, const std::string& name) const {
    constexpr int libraries_missing = 127;
    const std::filesystem::path programs = program_file().parent_path().parent_path() / "bin";
    Launch launch{.arguments = {programs / "ghostlight-midi", direction, name},
                  .output = -1,
                  .errors = -1,
                  .descriptors = {theirs_.get()}};
    const auto hung_up = [&](Clock::duration patience) { return wait_for(theirs_.get(), 0, Clock::now() + patience); };
    for (bool warned = false; !hung_up(0s); hung_up(100ms)) {
        std::string failure;
        try {
            Process bridge(launch);
            std::array watched{pollfd{bridge.exit_descriptor(), POLLIN}, pollfd{theirs_.get(), 0}};
            poll_until(watched, Clock::now() + std::chrono::years(100));
            const std::optional<Exit> exit = bridge.wait(Clock::now() + 1s);
            if (exit && exit->code == libraries_missing && launch.environment.empty()) {
                // Only the system's libjack can reach the system's server, so a package's own is the second choice.
                launch.environment = {"LD_LIBRARY_PATH=" + (programs / "../lib/ghostlight/spare").string()};
            } else if (exit && exit->code != 0) {
                failure = "ghostlight-midi " + exit->describe();
            }
        } catch (const Error& error) {
            failure = error.what();
        }
        if (!failure.empty() && !std::exchange(warned, true)) {
            log::warning("MIDI port \"{}\": {}; trying again", name, failure);
        }
    }
}

std::optional<MidiRecord> MidiBridge::next() {
    while (const std::optional<MidiRecord> record = incoming_.next(ours_.get())) {
        if (record->kind == MidiRecord::Kind::message) {
            return record;
        }
        ports_ = {.known = true};
        for (const auto line : std::views::split(record->bytes, std::uint8_t{'\n'})) {
            if (!line.empty()) {
                (line.front() == '+' ? ports_.connected : ports_.others).emplace_back(line.begin() + 1, line.end());
            }
        }
    }
    return std::nullopt;
}

} // namespace ghost::io
