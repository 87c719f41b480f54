#include "io/assets.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::io {
namespace {

Assets::Entry attempt(const std::filesystem::path& file, Assets::Kind kind) {
    try {
        return {.content = kind(file)};
    } catch (const Error& error) {
        return {.error = error.what()};
    } catch (const std::exception& error) {
        return {.error = fmt::format("cannot load {}: {}", file.string(), error.what())};
    }
}

/// A ".." stays, because after a symbolic link only the system knows where it leads.
std::filesystem::path tidy(const std::filesystem::path& file) {
    return std::ranges::contains(file, "..") ? file : file.lexically_normal();
}

} // namespace

std::shared_ptr<Assets::Entry> Assets::open(const std::filesystem::path& file, Kind kind) {
    const std::filesystem::path normal = tidy(file);
    for (auto [at, end] = entries_.equal_range(normal); at != end; ++at) {
        if (auto entry = at->second.second.lock(); entry && at->second.first == kind) {
            return entry;
        }
    }
    auto entry = std::make_shared<Entry>();
    entries_.emplace(normal, std::pair(kind, entry));
    ++opened_;
    start(normal, kind, entry);
    return entry;
}

std::vector<std::string_view> Assets::files() const {
    std::vector<std::string_view> held;
    for (const auto& [file, entry] : entries_) {
        if (!entry.second.expired()) {
            held.emplace_back(file.native());
        }
    }
    return held;
}

void Assets::reload(const std::filesystem::path& file) {
    for (auto [at, end] = entries_.equal_range(tidy(file)); at != end; ++at) {
        if (const auto entry = at->second.second.lock()) {
            start(at->first, at->second.first, entry);
        }
    }
}

void Assets::start(const std::filesystem::path& file, Kind kind, const std::shared_ptr<Entry>& entry) {
    // The job never locks the entry, so its content is never destroyed off the frame thread.
    jobs_.add([this, file, kind, weak = std::weak_ptr(entry), load = ++entry->loads] {
        Arrival arrival{weak, weak.expired() ? Entry() : attempt(file, kind)};
        arrival.result.loads = load;
        {
            const std::scoped_lock lock(mutex_);
            arrivals_.push_back(std::move(arrival));
        }
        arrived_();
    });
    ++unpublished_;
}

bool Assets::poll() {
    if (!pending()) {
        return false;
    }
    std::vector<Arrival> arrivals;
    {
        const std::scoped_lock lock(mutex_);
        arrivals.swap(arrivals_);
    }
    bool changed = false;
    for (auto& [weak, result] : arrivals) {
        if (const auto entry = weak.lock(); entry && entry->loads == result.loads) {
            entry->error = std::move(result.error);
            if (result.content) {
                entry->content = std::move(result.content);
            }
            changed = true;
        }
    }
    if (!arrivals.empty()) {
        unpublished_ -= arrivals.size();
        std::erase_if(entries_, [](const auto& place) { return place.second.second.expired(); });
    }
    return changed;
}

} // namespace ghost::io
