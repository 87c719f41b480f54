#pragma once

#include <cstdint>
#include <deque>
#include <string>

namespace ghost::engine {

/// A numbered series of JSON objects that clients follow at their own pace. Only the latest are kept.
class Feed {
public:
    /// `list` and `counter` are what a reply calls the series and an item's number.
    Feed(std::string_view list, std::string_view counter) : list_(list), counter_(counter) {}

    /// `members` is the inside of a JSON object. It takes the number after the latest.
    void add(std::string_view members);
    /// Moves on a number with no item, so that every follower has missed something.
    void skip();

    std::int64_t latest() const { return latest_; }

    /// As many of the items after a number as fit one reply.
    std::string reply(std::int64_t after) const;

private:
    std::string_view list_;
    std::string_view counter_;
    std::deque<std::string> items_;
    std::size_t bytes_ = 0;
    std::int64_t latest_ = 0;
};

} // namespace ghost::engine
