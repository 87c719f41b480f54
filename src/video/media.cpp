#include "video/media.hpp"

#include "base/hash.hpp"
#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "video/feed.hpp"
#include "video/sequence.hpp"

#include <algorithm>

namespace ghost::video {
namespace {

io::Assets::News load(const std::filesystem::path& file) {
    io::Assets::News news;
    try {
        if (Sequence::is_pattern(file)) { // Watching thousands of files would hold the keeper up.
            const Sequence sequence(file);
            news.needs = sequence.files.empty()
                             ? std::vector{sequence.next}
                             : std::vector{sequence.files.front(), sequence.files.back(), sequence.next};
        }
        news.content = std::make_shared<Clip>(probe(file));
        news.error = "";
    } catch (const std::exception& error) {
        news.error = error.what();
    }
    return news;
}

} // namespace

Part::Part(Media& owner, std::uint64_t key) : media(owner), key_(key) { media.parts_.push_back(this); }

Part::~Part() { std::erase(media.parts_, this); }

Media::Media(image::Compositor& compositor, io::Assets& loader, audio::Sounds& audio, std::function<void()> waker)
    : images(compositor), sounds(audio), wake(std::move(waker)), assets_(loader) {}

Media::~Media() = default;

bool Media::newly_heard() { return std::ranges::count_if(parts_, &Part::newly_heard) != 0; }

void Media::choose(bool is_exact, bool is_run) {
    exact = is_exact;
    runs = is_run;
    std::ranges::for_each(parts_, &Part::choose);
    for (std::unique_ptr<Feed>& feed : retired_) {
        if (feed->unused()) {
            dispose(std::move(feed));
        }
    }
    std::erase(retired_, nullptr);
}

void Media::upload() { std::ranges::for_each(parts_, &Part::upload); }

void Media::capture(double delta, bool changed) {
    std::ranges::for_each(parts_, [&](Part* part) { part->capture(delta, changed); });
}

void Media::distrust() { std::ranges::for_each(parts_, &Part::distrust); }

bool Media::pending() const { return std::ranges::any_of(parts_, &Part::pending); }

void Media::for_each_problem(const std::function<void(std::uint64_t, std::string)>& visit) const {
    for (const Part* part : parts_) {
        if (!part->problem.empty()) {
            visit(part->key_, part->problem);
        }
    }
}

std::uint64_t Media::problems_version() const {
    std::uint64_t version = 0;
    for (const Part* part : parts_) {
        version += part->problem.empty() ? 0 : hash(part->problem, part->key_);
    }
    return version;
}

std::shared_ptr<io::Assets::Entry> Media::open(const std::filesystem::path& file) {
    return assets_.open(file, this, [this, file](const std::shared_ptr<io::Assets::Entry>& entry) {
        probes_.add([this, file, weak = std::weak_ptr(entry), number = entry->loads] {
            io::Assets::News news = weak.expired() ? io::Assets::News() : load(file);
            news.if_latest = number;
            assets_.deliver(weak, std::move(news));
        });
    });
}

void Media::retire(std::unique_ptr<Feed> feed) {
    if (feed) {
        feed->close();
        retired_.push_back(std::move(feed));
    }
}

void Media::dispose(std::shared_ptr<void> thing) {
    if (thing) {
        disposal_.add([thing = std::move(thing)] mutable { thing.reset(); });
    }
}

void Media::wait(const std::function<void()>& until) {
    const gpu::Waiting marked = images.gpu().waiting();
    const Clock::time_point start = Clock::now();
    until();
    waited += Clock::now() - start;
}

} // namespace ghost::video
