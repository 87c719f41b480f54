#pragma once

#include "gpu/gpu.hpp"
#include "scene/scatter.h"

#include <algorithm>
#include <utility>

namespace ghost::scene {

/// Owns a buffer.
class Storage {
public:
    explicit Storage(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~Storage() { gpu_.destroy(buffer_); }
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;

    /// Makes room for so many bytes. Returns true if that took a new buffer, which holds zeros. One that keeps growing
    /// gets some to spare, and one that is far too large is given back.
    bool fit(std::uint64_t bytes) {
        bytes = (std::max<std::uint64_t>(bytes, 1) + 15) / 16 * 16;
        if (bytes <= bytes_ && bytes_ <= (4 * bytes) + 65536) {
            return false;
        }
        bytes = bytes > bytes_ ? std::max(bytes, bytes_ / 32 * 48) : bytes;
        gpu_.destroy(std::exchange(buffer_, gpu_.create_buffer(bytes)));
        bytes_ = bytes;
        return true;
    }

    /// The same, but it is never given back.
    void grow(std::uint64_t bytes) { fit(std::max(bytes, bytes_)); }

    /// Makes it hold these bytes, also after a device loss.
    void fill(gpu::Contents contents) {
        const std::uint64_t bytes = contents.bytes.size();
        gpu_.destroy(std::exchange(buffer_, gpu_.create_buffer(bytes, std::move(contents))));
        bytes_ = bytes;
    }

    operator gpu::Buffer() const { return buffer_; }

private:
    gpu::Gpu& gpu_;
    gpu::Buffer buffer_;
    std::uint64_t bytes_ = 0;
};

/// Owns a transient buffer, which later ones share once it is gone.
class Transient {
public:
    Transient(gpu::Gpu& gpu, std::uint64_t bytes) : gpu_(gpu), buffer_(gpu.transient_buffer((bytes + 15) / 16 * 16)) {}
    ~Transient() { gpu_.destroy(buffer_); }
    Transient(const Transient&) = delete;
    Transient& operator=(const Transient&) = delete;

    operator gpu::Buffer() const { return buffer_; }

private:
    gpu::Gpu& gpu_;
    gpu::Buffer buffer_;
};

/// These give `absent` for a null image.
inline ReadImage read_any(gpu::Pass& pass, gpu::Image image) { return image ? pass.read(image) : ReadImage{absent}; }
inline WriteImage write_any(gpu::Pass& pass, gpu::Image image) {
    return image ? pass.write(image) : WriteImage{absent};
}

/// The workgroups for a thread an item. A shader finds its own as ITEM.
inline gpu::Groups list_groups(std::uint64_t items) {
    constexpr std::uint64_t widest = 32768;
    const std::uint64_t groups = std::max<std::uint64_t>((items + list_group - 1) / list_group, 1);
    return {static_cast<std::uint32_t>(std::min(groups, widest)),
            static_cast<std::uint32_t>((groups + widest - 1) / widest)};
}

/// Starts these pipelines, and says whether all are built.
inline bool all_ready(gpu::Gpu& gpu, std::initializer_list<const gpu::Shader*> shaders) {
    bool ready = true;
    for (const gpu::Shader* shader : shaders) {
        ready &= gpu.ready(gpu.pipeline(*shader));
    }
    return ready;
}

} // namespace ghost::scene
