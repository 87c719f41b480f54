#include "io/assets.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ghost::io {
namespace {

Assets::News attempt(std::string_view what, const auto& load) {
    try {
        return {.content = load(), .error = ""};
    } catch (const Error& error) {
        return {.error = error.what()};
    } catch (const std::exception& error) {
        return {.error = fmt::format("cannot load {}: {}", what, error.what())};
    }
}

/// A ".." stays, because after a symbolic link only the system knows where it leads.
std::filesystem::path tidy(const std::filesystem::path& file) {
    return std::ranges::contains(file, "..") ? file : file.lexically_normal();
}

} // namespace

decltype(Assets::Entry::start) Assets::starter(std::function<News()> load) {
    return [this, load = std::move(load)](const std::shared_ptr<Entry>& entry) {
        // The job never locks the entry, so its content is never destroyed off the frame thread.
        jobs_.add([this, load, weak = std::weak_ptr(entry), number = entry->loads] {
            News news = weak.expired() ? News() : load();
            news.if_latest = number;
            deliver(weak, std::move(news));
        });
    };
}

std::shared_ptr<Assets::Entry> Assets::open(const std::filesystem::path& file, Kind kind) {
    return open(file, reinterpret_cast<const void*>(kind),
                starter([path = tidy(file), kind] { return attempt(path.native(), [&] { return kind(path); }); }));
}

std::shared_ptr<Assets::Entry> Assets::make(std::uint64_t key, std::function<std::shared_ptr<void>()> work) {
    return open(std::to_string(key), nullptr, starter([work = std::move(work)] { return attempt("it", work); }));
}

std::shared_ptr<Assets::Entry> Assets::open(const std::filesystem::path& file, const void* kind,
                                            decltype(Entry::start) start) {
    const std::filesystem::path normal = tidy(file);
    for (auto [at, end] = entries_.equal_range(normal); at != end; ++at) {
        if (auto entry = at->second.second.lock(); entry && at->second.first == kind) {
            return entry;
        }
    }
    auto entry = std::make_shared<Entry>(Entry{.start = std::move(start)});
    entries_.emplace(normal, std::pair(kind, entry));
    opened_ += kind != nullptr ? 1 : 0;
    this->start(entry);
    return entry;
}

std::vector<std::string_view> Assets::files() const {
    std::vector<std::string_view> held;
    for (const auto& [file, place] : entries_) {
        if (const auto entry = place.second.lock(); entry && place.first != nullptr) {
            held.emplace_back(file.native());
            held.append_range(entry->needs);
        }
    }
    return held;
}

void Assets::reload(const std::filesystem::path& file) {
    const std::filesystem::path normal = tidy(file);
    for (const auto& [path, place] : entries_) {
        const auto entry = place.second.lock();
        if (entry && (path.native() == normal.native() || std::ranges::contains(entry->needs, file.native()))) {
            start(entry);
        }
    }
}

void Assets::watched() {
    for (const auto& [path, place] : entries_) {
        if (const auto entry = place.second.lock(); entry && std::exchange(entry->unwatched, false)) {
            start(entry);
        }
    }
}

void Assets::start(const std::shared_ptr<Entry>& entry) {
    ++entry->loads;
    entry->start(entry);
    ++unpublished_;
}

void Assets::deliver(std::weak_ptr<Entry> entry, News news) {
    {
        const std::scoped_lock lock(mutex_);
        ended_ += news.ended;
        arrivals_.emplace_back(std::move(entry), std::move(news));
    }
    delivered_.notify_all();
    arrived_();
}

void Assets::wait() {
    {
        std::unique_lock lock(mutex_);
        delivered_.wait(lock, [this] { return ended_ == unpublished_; });
    }
    jobs_.wait();
}

void Assets::publish(Entry& entry, News news) {
    if (news.content) {
        entry.content = std::move(news.content);
    }
    if (news.error) {
        entry.error = std::move(*news.error);
    }
    if (news.needs) {
        if (!std::ranges::all_of(*news.needs,
                                 [&](const auto& file) { return std::ranges::contains(entry.needs, file); })) {
            entry.unwatched = true;
            ++opened_;
        }
        entry.needs = std::move(*news.needs);
    }
}

bool Assets::poll() {
    if (!pending()) {
        return false;
    }
    decltype(arrivals_) arrivals;
    {
        const std::scoped_lock lock(mutex_);
        arrivals.swap(arrivals_);
        unpublished_ -= std::exchange(ended_, 0);
    }
    bool changed = false;
    for (auto& [weak, news] : arrivals) {
        if (const auto entry = weak.lock(); entry && news.if_latest.value_or(entry->loads) == entry->loads) {
            publish(*entry, std::move(news));
            changed = true;
        }
    }
    if (!arrivals.empty()) {
        std::erase_if(entries_, [](const auto& place) { return place.second.second.expired(); });
    }
    return changed;
}

} // namespace ghost::io
