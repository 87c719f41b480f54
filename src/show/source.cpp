#include "show/source.hpp"

#include "show/document.hpp"

#include <algorithm>

namespace ghost::show {

Source::Source(std::string_view text, std::string_view file, Origin origin)
    : text_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)), file_(file), origin_(origin) {
    rewind();
}

void Source::rewind() {
    line_ = 0;
    next_feed_ = next_return_ = text_.data();
    start_line(next_feed_);
}

void Source::seek(const char* at) {
    if (at < line_start_) {
        rewind();
    }
    while (at > line_end_) {
        start_line(line_end_ + 1);
    }
}

void Source::start_line(const char* at) {
    const std::string_view rest = text_.substr(at - text_.data());
    if (next_feed_ <= at) {
        next_feed_ = at + std::min(rest.find('\n'), rest.size());
    }
    if (next_return_ <= at) {
        next_return_ = at + std::min(rest.find('\r'), rest.size());
    }
    const bool pair = next_return_ + 1 == next_feed_ && next_feed_ != at + rest.size();
    ++line_;
    line_start_ = at;
    line_end_ = pair ? next_feed_ : std::min(next_feed_, next_return_);
}

void Source::refuse(std::string_view part, std::string message, std::string node, std::string pin) {
    const std::uint32_t number = line(part);
    const char* at = part.data();
    const auto characters = std::count_if(line_start_, at, [](char byte) { return (byte & 0xC0) != 0x80; });
    throw Unreadable({.file = std::string(file_),
                      .line = number,
                      .column = number == 0 ? 0 : static_cast<std::uint32_t>(characters + 1),
                      .node = std::move(node),
                      .pin = std::move(pin),
                      .message = std::move(message)});
}

} // namespace ghost::show
