#include "gpu/vulkan/formats.hpp"
#include "gpu/vulkan/store.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace ghost::gpu {
namespace {

/// About a millisecond of copying on the frame thread.
constexpr std::uint64_t upload_bytes_a_frame = std::uint64_t{8} << 20;

const Label images_kind("images");
const Label buffers_kind("buffers");

} // namespace

Ring::Room Store::stage(Frames& frames, Label kind, std::span<const std::byte> bytes) {
    const Ring::Room room = frames.flight().staging.take(bytes.size(), frames.recording.turn);
    std::memcpy(room.bytes.data(), bytes.data(), bytes.size());
    meter_.add_upload(kind, bytes.size());
    return room;
}

std::uint64_t Store::fill(Frames& frames, Image image, std::uint64_t most) {
    ImageEntry& entry = (*this)[image];
    image_fills_.emplace_back(image, entry.filled);
    const ImageSpec& spec = entry.spec;
    const Accesses::Use use{frames.recording.resource(*entry.texture), true};
    if (is_compressed(spec.format)) { // It can be neither cleared nor sent by single rows.
        const std::vector<std::byte> zeros(entry.contents.bytes.empty() ? spec.bytes() : 0);
        const Ring::Room room = stage(frames, images_kind, zeros.empty() ? entry.contents.bytes : zeros);
        frames.recording.add(upload_label(),
                             work::UploadRows{room.buffer, room.offset, {}, {spec.size.width, spec.size.height, 1}},
                             {use});
        return entry.filled = spec.bytes();
    }
    if (entry.contents.bytes.empty()) {
        frames.recording.add(upload_label(), work::ClearImage{}, {use});
        entry.filled = spec.bytes();
        return 0;
    }

    // An image goes by rows, and a volume or a cube by layers.
    const bool volume = spec.depth > 1;
    const std::uint64_t step = spec.bytes() / (volume ? spec.depth : spec.size.height);
    const std::uint64_t steps = std::max<std::uint64_t>(std::min(most, spec.bytes() - entry.filled) / step, 1);
    const Ring::Room room = stage(frames, images_kind, entry.contents.bytes.subspan(entry.filled, steps * step));
    work::UploadRows upload{
        .from = room.buffer, .offset = room.offset, .extent = {spec.size.width, spec.size.height, 1}};
    (volume ? upload.start.z : upload.start.y) = static_cast<std::int32_t>(entry.filled / step);
    (volume ? upload.extent.depth : upload.extent.height) = static_cast<std::uint32_t>(steps);
    frames.recording.add(upload_label(), upload, {use});
    entry.filled += room.bytes.size();
    if (spec.mips && entry.filled == spec.bytes()) {
        frames.recording.add(upload_label(), work::MakeMips{}, {use});
    }
    return room.bytes.size();
}

std::uint64_t Store::fill(Frames& frames, Buffer buffer, std::uint64_t most) {
    BufferEntry& entry = (*this)[buffer];
    buffer_fills_.emplace_back(buffer, entry.filled);
    const Accesses::Use use{frames.recording.resource(*entry.block), true};
    if (entry.contents.bytes.empty()) {
        frames.recording.add(upload_label(), work::FillBuffer{0}, {use});
        entry.filled = entry.bytes;
        return 0;
    }
    const std::uint64_t bytes = std::min(most, entry.bytes - entry.filled);
    const Ring::Room room = stage(frames, buffers_kind, entry.contents.bytes.subspan(entry.filled, bytes));
    frames.recording.add(upload_label(), work::UploadBytes{room.buffer, {room.offset, entry.filled, bytes}}, {use});
    entry.filled += bytes;
    return bytes;
}

void Store::upload(Frames& frames, Image image, std::span<const std::byte> bytes) {
    const ImageSpec spec = (*this)[image].spec;
    if (bytes.size() != spec.bytes()) {
        fail("{} bytes were given to fill {} on the GPU", bytes.size(), spec.bytes());
    }
    const Accesses::Use written = use(frames, image, true);
    const Ring::Room room = stage(frames, images_kind, bytes);
    frames.recording.add(
        upload_label(), work::UploadRows{room.buffer, room.offset, {}, {spec.size.width, spec.size.height, spec.depth}},
        {written});
}

void Store::end_uploads(bool sent) {
    const auto take_back = [&](auto& fills, auto& queue, auto& pool) {
        for (const auto& [handle, filled] : std::views::reverse(fills)) {
            if (auto* entry = sent ? nullptr : pool.find(handle)) {
                entry->filled = filled;
                if (queue.empty() || queue.front() != handle) {
                    queue.push_front(handle);
                }
            }
        }
        fills.clear();
    };
    take_back(image_fills_, images_to_send_, images_);
    take_back(buffer_fills_, buffers_to_send_, buffers_);
}

void Store::upload_some(Frames& frames) {
    std::uint64_t sent = 0;
    const auto send = [&](auto& queue, auto& pool) {
        while (!queue.empty() && sent < upload_bytes_a_frame) {
            auto* entry = pool.find(queue.front());
            const auto unsent = [&] { return entry != nullptr && entry->filled < entry->contents.bytes.size(); };
            if (unsent()) {
                sent += fill(frames, queue.front(), upload_bytes_a_frame - sent);
            }
            if (unsent()) {
                return;
            }
            queue.pop_front();
        }
    };
    try {
        send(images_to_send_, images_);
        send(buffers_to_send_, buffers_);
    } catch (const OutOfMemory&) {
        // The frame must still go out. The next one tries again, and a pass that uses the contents gets the error.
        return;
    }
}

} // namespace ghost::gpu
