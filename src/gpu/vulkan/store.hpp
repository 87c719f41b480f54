#pragma once

#include "gpu/vulkan/frames.hpp"

#include <deque>

namespace ghost::gpu {

/// The pools of images and buffers, each entry with what it takes to make it again. It outlives devices.
class Store {
public:
    struct ImageEntry {
        ImageSpec spec;
        Contents contents;
        std::uint32_t slot = 0;
        std::unique_ptr<Texture> texture;      ///< Null for a transient.
        std::uint64_t filled = 0;              ///< How many bytes have been sent or zeroed.
        std::optional<std::uint32_t> resource; ///< Only for a transient.
    };
    struct BufferEntry {
        std::uint64_t bytes = 0;
        Contents contents;
        std::unique_ptr<Block> block; ///< Null for a transient.
        std::uint64_t filled = 0;
        Block* borrowed = nullptr; ///< Only for a transient.

        Block& memory() const { return block ? *block : *borrowed; }
    };

    Store(Slots& slots, Meter& meter) : slots_(slots), meter_(meter) {}

    Image create(Frames& frames, const ImageSpec& spec, Contents contents);
    Buffer create(Frames& frames, std::uint64_t bytes, Contents contents);
    Image transient(Frames& frames, const ImageSpec& spec);
    Buffer transient(Frames& frames, std::uint64_t bytes);
    /// `frames` is null between devices.
    void destroy(Frames* frames, Image image);
    void destroy(Frames* frames, Buffer buffer);

    bool exists(Image image) const { return images_.find(image) != nullptr; }
    /// These throw Error if the handle names nothing.
    ImageEntry& operator[](Image image);
    BufferEntry& operator[](Buffer buffer);

    /// For a pass about to be recorded. Fills the resource first, if that is still to do.
    Accesses::Use use(Frames& frames, Image image, bool writes);
    Accesses::Use use(Frames& frames, Buffer buffer, bool writes);
    /// For Gpu::constant: fills it if that is still to do, and has later passes wait for that.
    void settle(Frames& frames, Image image);
    void settle(Frames& frames, Buffer buffer);

    /// Records a frame's share of the contents that are still to go up.
    void upload_some(Frames& frames);
    /// As Gpu::upload.
    void upload(Frames& frames, Image image, std::span<const std::byte> bytes);
    /// What went up in a frame that was not `sent` is to go up again.
    void end_uploads(bool sent);
    void end_transients();

    /// Lets go of the device's objects.
    void drop();
    /// Makes them again, on a new device.
    void replay(Frames& frames);

private:
    void realise(Frames& frames, Image image, ImageEntry& entry);
    void realise(Frames& frames, Buffer buffer, BufferEntry& entry);
    /// These send about `most` bytes, and return how many they did.
    std::uint64_t fill(Frames& frames, Image image, std::uint64_t most);
    std::uint64_t fill(Frames& frames, Buffer buffer, std::uint64_t most);
    Ring::Room stage(Frames& frames, Label kind, std::span<const std::byte> bytes);

    Slots& slots_;
    Meter& meter_;
    Pool<ImageTag, ImageEntry> images_;
    Pool<BufferTag, BufferEntry> buffers_;
    std::vector<Image> transient_images_;
    std::vector<Buffer> transient_buffers_;
    std::deque<Image> images_to_send_;
    std::deque<Buffer> buffers_to_send_;
    // The fills of this frame, each with how far its entry had been filled before.
    std::vector<std::pair<Image, std::uint64_t>> image_fills_;
    std::vector<std::pair<Buffer, std::uint64_t>> buffer_fills_;
};

} // namespace ghost::gpu
