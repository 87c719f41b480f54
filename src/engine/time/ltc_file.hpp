#pragma once

#include "clock/ltc.hpp"

#include <array>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

namespace ghost::engine {

/// The LTC of a sound file, at any time into it. A thread decodes the passage that is being read and the one after it,
/// so neither memory nor the wait for a first reading depends on the file's length.
class LtcFile {
public:
    struct Name {
        std::filesystem::path path;
        std::uint32_t channel; ///< From 0.
        TimecodeRate rate;     ///< If it is stated.

        bool operator==(const Name&) const = default;
    };

    explicit LtcFile(Name name);
    const Name& name() const { return name_; }

    /// The input is `unheard` while that part has yet to be decoded, unless it waits. `error` becomes why that part
    /// cannot be read, or empty.
    clock::Input read(double seconds, double patience, bool wait, std::string& error);

private:
    struct Slot {
        std::int64_t index = -1;
        std::optional<clock::LtcPassage> passage;
        std::string error;
    };
    class Reader;

    void run(const std::stop_token& stop);

    Name name_;
    std::optional<clock::Reading> last_; ///< The last reading,
    double last_seconds_ = 0;            ///< and where it was taken.
    std::mutex mutex_;                   ///< Guards the next two, and is never held for a decode.
    std::int64_t wanted_ = -1;
    std::array<Slot, 2> slots_;
    std::condition_variable_any changed_;
    std::jthread thread_;
};

} // namespace ghost::engine
