#include "engine/still.hpp"

#include "base/fit.hpp"
#include "base/shared_memory.hpp"
#include "engine/still.h"
#include "gpu/gpu.hpp"
#include "shaders/still.hpp"

#include <array>
#include <atomic>

namespace ghost::engine {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration interval = 250ms;
/// Longer than a frame, so that a playing show needs no turn of its own for the copy.
constexpr Clock::duration slack = 50ms;

struct Shared {
    struct Copy {
        Size picture;
        std::array<std::byte, std::size_t{Still::longest_side} * Still::longest_side * 4> rgba8;
    };

    std::atomic<Clock::rep> presented_at;
    std::atomic<std::uint64_t> count; ///< The latest is `copies[count % 2]`, and the next goes to the other.
    std::array<Copy, 2> copies;
};

Size shrunk(Size picture) {
    return picture.area() == 0 ? Size{}
                               : fit_inside(picture, {std::min(picture.width, Still::longest_side),
                                                      std::min(picture.height, Still::longest_side)});
}

} // namespace

Still Still::read(SharedMemory& memory) {
    const Shared& shared = memory.as<Shared>();
    Still still;
    for (std::uint64_t count = UINT64_MAX; count != shared.count;) {
        count = shared.count;
        const Shared::Copy& copy = shared.copies[count % 2];
        still.picture = copy.picture;
        still.size = shrunk(still.picture);
        still.rgba8.assign_range(std::span(copy.rgba8).first(still.size.area() * 4));
        std::atomic_thread_fence(std::memory_order_acquire);
    }
    return still;
}

Clock::time_point Still::presented_at(SharedMemory& memory) {
    return Clock::time_point(Clock::duration(memory.as<Shared>().presented_at.load()));
}

void StillWriter::presented() {
    memory_.as<Shared>().presented_at = Clock::now().time_since_epoch().count();
    if (std::exchange(epoch_, gpu_.epoch()) != gpu_.epoch()) {
        coming_ = {}; // It went with the last device.
    }
    behind_ = true;
}

Clock::time_point StillWriter::due() const {
    if (!coming_ && !behind_) {
        return Clock::time_point::max();
    }
    return (coming_ ? Clock::now() : std::max(next_, Clock::now())) + slack;
}

void StillWriter::update(gpu::Image picture) {
    if (epoch_ != gpu_.epoch() || !picture) { // What was presented is gone, and the last copy is the best there is.
        coming_ = {};
        behind_ = false;
    }
    try {
        if (coming_ && coming_.ready()) {
            publish(std::exchange(coming_, {}));
        }
        if (behind_ && !coming_ && Clock::now() >= next_ && gpu_.ready(gpu_.pipeline(shaders::still))) {
            next_ = Clock::now() + interval;
            ask(picture);
        }
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const Error&) { // As for lack of memory, which must not cost the show.
        next_ = Clock::now() + interval;
        behind_ = true;
    }
}

void StillWriter::ask(gpu::Image picture) {
    static const gpu::Label label("still");
    picture_size_ = gpu_.spec(picture).size;
    const Size size = shrunk(picture_size_);
    if (!gpu_.exists(small_) || gpu_.spec(small_).size != size) {
        gpu_.destroy(small_);
        small_ = gpu_.create_image({size, gpu::Format::rgba8});
    }
    {
        gpu::Pass pass = gpu_.pass(label);
        pass.dispatch(gpu_.pipeline(shaders::still), gpu::cover(size, {still_tile, still_tile}),
                      StillConstants{pass.read(picture), pass.write(small_)});
    }
    coming_ = gpu_.read_back(small_);
    behind_ = false;
}

void StillWriter::publish(const gpu::Readback& pixels) {
    auto& shared = memory_.as<Shared>();
    Shared::Copy& copy = shared.copies[(shared.count + 1) % 2];
    std::ranges::copy(pixels.wait(), copy.rgba8.begin());
    copy.picture = picture_size_;
    ++shared.count;
}

} // namespace ghost::engine
