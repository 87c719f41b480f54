#include "output/dmx/sampler.hpp"

#include "shaders/output_lamps.hpp"

#include <utility>

namespace ghost::output::dmx {

static_assert(sizeof(Lamp) == sizeof(passes::Spot));

Spots::Spots(const Venue& venue) : order(venue.lamp_order()) {
    for (const Fixture& fixture : venue.fixtures) {
        if (runs.empty() || runs.back().source != fixture.source) {
            runs.emplace_back(fixture.source, lamps.size(), 0);
        }
        runs.back().count += static_cast<std::uint32_t>(fixture.lamps.size());
        lamps.append_range(fixture.lamps);
    }
}

Sampler::Sampler(gpu::Gpu& gpu, LampBoard& board)
    : gpu_(gpu), board_(board), carrier_([this](const std::stop_token& stop) { carry(stop); }) {}

Sampler::~Sampler() {
    gpu_.destroy(places_);
    gpu_.destroy(colors_);
}

bool Sampler::ready() const { return gpu_.ready(gpu_.pipeline(shaders::output_lamps)); }

void Sampler::set(std::shared_ptr<const Spots> spots) {
    spots_ = std::move(spots);
    gpu_.destroy(std::exchange(places_, {}));
    gpu_.destroy(std::exchange(colors_, {}));
    forget();
}

bool Sampler::record(Sources& sources) {
    static const gpu::Label label("output.lamps");
    if (!places_) {
        const std::span bytes = std::as_bytes(std::span(spots_->lamps));
        places_ = gpu_.create_buffer(bytes.size(), {bytes, spots_});
    }
    if (!colors_) {
        colors_ = gpu_.create_buffer(spots_->lamps.size() * sizeof(Color));
    }
    feeds_.resize(spots_->runs.size());
    bool changed = false;
    bool whole = true;
    for (std::size_t index = 0; index < feeds_.size(); ++index) {
        const auto& [source, first, count] = spots_->runs[index];
        const std::optional<Feed> feed = sources.feed(&sources.find(source));
        whole &= feed.has_value();
        if (feed && *feed != feeds_[index]) {
            gpu::Pass pass = gpu_.pass(label);
            pass.dispatch(gpu_.pipeline(shaders::output_lamps), gpu::cover({count, 1}, {passes::lamps_per_group, 1}),
                          passes::Lamps{pass.read(places_), pass.write(colors_), feed->read(pass), first, count});
            feeds_[index] = *feed;
            changed = true;
        }
    }
    if (changed && whole) {
        recorded_ = {gpu_.read_back(colors_), spots_->order};
    }
    return whole;
}

void Sampler::sent() {
    if (recorded_.colors) {
        const std::scoped_lock lock(mutex_);
        sent_ = std::exchange(recorded_, {});
        handed_.notify_one();
    }
}

void Sampler::carry(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (handed_.wait(lock, stop, [this] { return static_cast<bool>(sent_.colors); })) {
        const Coming coming = std::exchange(sent_, {});
        lock.unlock();
        try {
            board_.post(coming.order, coming.colors.wait());
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the frame thread hears of it too, and draws again
        }
        lock.lock();
    }
}

} // namespace ghost::output::dmx
