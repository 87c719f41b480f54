#include "video/helper/program/slots.hpp"

#include "base/limits.hpp"

namespace ghost::video {
namespace {

std::uint64_t round_up(std::uint64_t number, std::uint64_t step) { return (number + step - 1) / step * step; }

} // namespace

void Slots::drop(auto&& unwanted) {
    slots_.remove_if([&](const std::shared_ptr<Mapping>& slot) {
        if (slot.use_count() != 1 || !unwanted(*slot)) {
            return false;
        }
        client_.reply(pack(Delivery{.slot = slot->extent(), .gone = true}));
        slot->discard();
        return true;
    });
}

std::shared_ptr<Mapping> Slots::take(std::uint64_t bytes) {
    bytes = round_up(bytes, 1 << 16);
    const std::scoped_lock lock(mutex_);
    drop([bytes](const Mapping& slot) { return slot.bytes().size() != bytes; });
    for (const std::shared_ptr<Mapping>& slot : slots_) {
        if (slot.use_count() == 1 && slot->bytes().size() == bytes) {
            return slot;
        }
    }
    end_ += bytes;
    return slots_.emplace_back(std::make_shared<Mapping>(client_.memory(), Extent{end_ - bytes, bytes}));
}

void Slots::trim() {
    const std::scoped_lock lock(mutex_);
    drop([](const Mapping&) { return true; });
}

void Slots::furnish(AVFrame& frame, int width, int height) {
    constexpr std::uint64_t padding = 256; // Decoders read and write a little past a plane, and want it aligned.
    if (std::cmp_greater(std::max(frame.width, frame.height), limits::image_side)) {
        fail("a frame of {}x{} pixels is over the limit of {} a side", frame.width, frame.height, limits::image_side);
    }
    const auto format = static_cast<AVPixelFormat>(frame.format);
    std::array<std::ptrdiff_t, 4> pitches{};
    std::array<std::size_t, 4> sizes{};
    check(av_image_fill_linesizes(frame.linesize, format, static_cast<int>(round_up(width, 128))), "bad frame");
    std::copy_n(frame.linesize, pitches.size(), pitches.begin());
    check(av_image_fill_plane_sizes(sizes.data(), format, height, pitches.data()), "bad frame");
    std::uint64_t total = 0;
    for (std::size_t& size : sizes) {
        total += size = size == 0 ? 0 : round_up(size + padding, padding);
    }
    auto* held = new std::shared_ptr(take(total));
    auto* bytes = reinterpret_cast<std::uint8_t*>((*held)->bytes().data());
    const auto release = [](void* slot, std::uint8_t*) { delete static_cast<std::shared_ptr<Mapping>*>(slot); };
    frame.buf[0] = av_buffer_create(bytes, total, release, held, 0);
    for (std::size_t plane = 0; plane < sizes.size(); bytes += sizes[plane++]) {
        frame.data[plane] = sizes[plane] != 0 ? bytes : nullptr;
    }
    frame.extended_data = frame.data;
}

std::shared_ptr<Mapping> Slots::slot_of(const AVFrame& frame) {
    const std::scoped_lock lock(mutex_);
    for (const std::shared_ptr<Mapping>& slot : slots_) {
        if (frame.buf[0] != nullptr && reinterpret_cast<std::byte*>(frame.buf[0]->data) == slot->bytes().data()) {
            return slot;
        }
    }
    return nullptr;
}

} // namespace ghost::video
