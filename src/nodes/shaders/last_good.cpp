#include "nodes/shaders/last_good.hpp"

#include "base/archive.hpp"

#include <atomic>
#include <cstring>

namespace ghost::nodes {
namespace {

/// The memory holds the log's length, and then the log.
using Length = std::atomic<std::size_t>;

std::string_view take_text(std::string_view& log) {
    std::size_t size = 0;
    take(log, size);
    return std::exchange(log, log.substr(size)).substr(0, size);
}

} // namespace

std::map<std::string_view, std::string_view> LastGood::read() {
    const std::size_t length = memory_.as<Length>();
    std::string_view log(reinterpret_cast<const char*>(memory_.map(sizeof(Length) + length).last(length).data()),
                         length);
    std::map<std::string_view, std::string_view> latest;
    while (!log.empty()) {
        const std::string_view file = take_text(log);
        latest[file] = take_text(log);
    }
    return latest;
}

void LastGood::append(std::string_view file, std::string_view bytes) {
    std::string record;
    ghost::append(record, std::string(file));
    ghost::append(record, std::string(bytes));
    const std::size_t length = memory_.as<Length>() + record.size();
    std::memcpy(memory_.map(sizeof(Length) + length).last(record.size()).data(), record.data(), record.size());
    memory_.as<Length>() = length;
}

std::string LastGood::find(const std::string& file) {
    const std::scoped_lock lock(mutex_);
    return std::string(read()[file]);
}

void LastGood::keep(const std::string& file, std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    append(file, bytes);
    if (memory_.as<Length>() > compact_at_) {
        const auto views = read();
        const std::map<std::string, std::string> latest(views.begin(), views.end());
        memory_.as<Length>() = 0;
        for (const auto& [each, version] : latest) {
            append(each, version);
        }
        compact_at_ = (2 * memory_.as<Length>()) + (std::size_t{1} << 20);
    }
}

} // namespace ghost::nodes
