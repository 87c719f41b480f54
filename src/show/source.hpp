#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ghost::show {

enum class Origin : std::uint8_t {
    file,  ///< Someone wrote this text, so its lines mean something to them.
    patch, ///< A patch made it. Every line is 0.
};

/// Text being read, without its byte order mark, and what is needed to say where in it something is.
class Source {
public:
    Source(std::string_view text, std::string_view file, Origin origin);

    std::string_view text() const { return text_; }

    /// The line on which a part of the text starts, from 1. LF, CRLF and CR each end a line. Asked in the order of the
    /// text, all calls together take linear time.
    std::uint32_t line(std::string_view part) {
        if (const char* at = part.data(); at < line_start_ || at > line_end_) {
            seek(at);
        }
        return origin_ == Origin::file ? line_ : 0;
    }

    /// Throws Unreadable.
    [[noreturn]] void refuse(std::string_view part, std::string message, std::string node = {}, std::string pin = {});

private:
    void seek(const char* at);
    void rewind();
    void start_line(const char* at);

    std::string_view text_;
    std::string_view file_;
    Origin origin_;
    std::uint32_t line_ = 0;
    const char* line_start_ = nullptr;
    const char* line_end_ = nullptr;
    const char* next_feed_ = nullptr;
    const char* next_return_ = nullptr;
};

} // namespace ghost::show
