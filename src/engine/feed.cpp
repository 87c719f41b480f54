#include "engine/feed.hpp"

#include "engine/request.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::engine {
namespace {

constexpr std::size_t most_kept_items = 10'000;
constexpr std::size_t most_kept_bytes = std::size_t{8} << 20;
constexpr std::size_t room = most_reply_bytes - 256;

} // namespace

void Feed::add(std::string_view members) {
    if (members.size() > room - 64) {
        skip();
        return;
    }
    bytes_ += items_.emplace_back(fmt::format(R"({{"{}":{},{}}})", counter_, ++latest_, members)).size();
    while (items_.size() > most_kept_items || bytes_ > most_kept_bytes) {
        bytes_ -= items_.front().size();
        items_.pop_front();
    }
}

void Feed::skip() {
    items_.clear();
    bytes_ = 0;
    ++latest_;
}

std::string Feed::reply(std::int64_t after) const {
    const std::int64_t forgotten = latest_ - std::ssize(items_);
    std::int64_t last = std::clamp(after, forgotten, latest_);
    std::string items;
    while (last < latest_ && items.size() + items_[last - forgotten].size() <= room) {
        items.append(items.empty() ? "" : ",").append(items_[last++ - forgotten]);
    }
    return fmt::format(R"({{"{}":[{}],"{}":{},"missed":{}}})", list_, items, counter_, last,
                       after < forgotten || after > latest_);
}

} // namespace ghost::engine
