#pragma once

#include "base/channel.hpp"
#include "video/helper/protocol.hpp"

#include <filesystem>

namespace ghost::video {

/// A process that does one job with FFmpeg, and ends with this object. Never for the frame thread.
class Helper {
public:
    /// Throws Error, naming `subject`, if this package lacks it.
    static std::filesystem::path program(std::string_view subject);

    /// `subject` is the file or the address, for messages.
    Helper(Job job, std::string subject, std::string_view request);

    Channel& channel() { return channel_; }
    int memory() const { return memory_.get(); }

    /// The next reply if there is one by the deadline, valid until the next. Throws Error if the job has ended.
    std::optional<std::string_view> receive(Clock::time_point deadline = {});
    /// The same, but it is an error if none comes.
    std::string_view await(Clock::duration limit);

private:
    std::string subject_;
    Descriptor memory_;
    Channel channel_;
};

} // namespace ghost::video
