#include "gpu/vulkan/store.hpp"

namespace ghost::gpu {
namespace {

void check_contents(const Contents& contents, std::uint64_t bytes) {
    if (!contents.bytes.empty() && contents.bytes.size() != bytes) {
        fail("{} bytes were given to fill {} on the GPU", contents.bytes.size(), bytes);
    }
}

void check_buffer_size(std::uint64_t bytes) {
    if (bytes == 0 || bytes % 4 != 0) {
        fail("a buffer's size must be a multiple of 4 bytes above 0, not {}", bytes);
    }
}

Accesses::Use transient_use(const Recording& recording, std::uint32_t resource, bool writes) {
    if (!writes && !recording.resources[resource].written) {
        fail("a pass reads a transient that no pass has written");
    }
    return {resource, writes};
}

void read_from_now_on(Recording& recording, Accesses::Use use) {
    Recording::Resource& resource = recording.resources[use.resource];
    if (resource.written && !std::exchange(resource.constant, true)) {
        recording.new_constants.push_back(use);
    }
}

} // namespace

Image Store::create(Frames& frames, const ImageSpec& spec, Contents contents) {
    check_contents(contents, spec.bytes());
    const Image image = images_.add({.spec = spec, .contents = std::move(contents), .slot = slots_.take()});
    try {
        realise(frames, image, (*this)[image]);
    } catch (...) {
        destroy(nullptr, image);
        throw;
    }
    return image;
}

Buffer Store::create(Frames& frames, std::uint64_t bytes, Contents contents) {
    check_buffer_size(bytes);
    check_contents(contents, bytes);
    const Buffer buffer = buffers_.add({.bytes = bytes, .contents = std::move(contents)});
    try {
        realise(frames, buffer, (*this)[buffer]);
    } catch (...) {
        destroy(nullptr, buffer);
        throw;
    }
    return buffer;
}

void Store::realise(Frames& frames, Image image, ImageEntry& entry) {
    entry.texture = std::make_unique<Texture>(frames.device, entry.spec);
    entry.filled = 0;
    frames.tables->point(entry.slot, *entry.texture);
    if (!entry.contents.bytes.empty()) {
        images_to_send_.push_back(image);
    }
}

void Store::realise(Frames& frames, Buffer buffer, BufferEntry& entry) {
    entry.block = std::make_unique<Block>(frames.device, entry.bytes, Place::device);
    entry.filled = 0;
    if (!entry.contents.bytes.empty()) {
        buffers_to_send_.push_back(buffer);
    }
}

Image Store::transient(Frames& frames, const ImageSpec& spec) {
    const Transients::Named named = frames.transients.add_image(spec, frames.recording);
    return transient_images_.emplace_back(images_.add({.spec = spec, .slot = named.slot, .resource = named.resource}));
}

Buffer Store::transient(Frames& frames, std::uint64_t bytes) {
    check_buffer_size(bytes);
    Block& block = frames.transients.take_buffer(bytes, frames.recording);
    return transient_buffers_.emplace_back(buffers_.add({.bytes = bytes, .borrowed = &block}));
}

void Store::destroy(Frames* frames, Image image) {
    if (ImageEntry* entry = images_.find(image); entry != nullptr && !entry->resource) {
        if (frames != nullptr) {
            frames->trash.add(std::move(entry->texture), entry->slot);
        } else {
            slots_.give_back(entry->slot);
        }
    }
    images_.erase(image);
}

void Store::destroy(Frames* frames, Buffer buffer) {
    if (BufferEntry* entry = buffers_.find(buffer); entry != nullptr && frames != nullptr) {
        if (entry->borrowed != nullptr) {
            frames->transients.give_back(*entry->borrowed);
        } else {
            frames->trash.add(std::move(entry->block));
        }
    }
    buffers_.erase(buffer);
}

Store::ImageEntry& Store::operator[](Image image) {
    ImageEntry* entry = images_.find(image);
    if (entry == nullptr) {
        fail("the image does not exist: it was destroyed, or was a transient of an earlier frame");
    }
    return *entry;
}

Store::BufferEntry& Store::operator[](Buffer buffer) {
    BufferEntry* entry = buffers_.find(buffer);
    if (entry == nullptr) {
        fail("the buffer does not exist: it was destroyed, or was a transient of an earlier frame");
    }
    return *entry;
}

Accesses::Use Store::use(Frames& frames, Image image, bool writes) {
    ImageEntry& entry = (*this)[image];
    if (entry.resource) {
        return transient_use(frames.recording, *entry.resource, writes);
    }
    if (entry.filled < entry.spec.bytes()) {
        fill(frames, image, UINT64_MAX);
    }
    return {frames.recording.resource(*entry.texture), writes};
}

Accesses::Use Store::use(Frames& frames, Buffer buffer, bool writes) {
    BufferEntry& entry = (*this)[buffer];
    const std::uint32_t resource = frames.recording.resource(entry.memory());
    if (entry.borrowed != nullptr) {
        return transient_use(frames.recording, resource, writes);
    }
    if (entry.filled < entry.bytes) {
        fill(frames, buffer, UINT64_MAX);
    }
    return {resource, writes};
}

void Store::settle(Frames& frames, Image image) {
    const ImageEntry& entry = (*this)[image];
    if (!entry.texture) {
        fail("a transient image cannot be a constant");
    }
    if (entry.filled < entry.spec.bytes() || entry.texture->turn == frames.recording.turn) {
        read_from_now_on(frames.recording, use(frames, image, false));
    }
}

void Store::settle(Frames& frames, Buffer buffer) {
    const BufferEntry& entry = (*this)[buffer];
    if (!entry.block) {
        fail("a transient buffer cannot be a constant");
    }
    if (entry.filled < entry.bytes || entry.block->turn == frames.recording.turn) {
        read_from_now_on(frames.recording, use(frames, buffer, false));
    }
}

void Store::end_transients() {
    for (const Image image : transient_images_) {
        images_.erase(image);
    }
    for (const Buffer buffer : transient_buffers_) {
        buffers_.erase(buffer);
    }
    transient_images_.clear();
    transient_buffers_.clear();
}

void Store::drop() {
    end_transients();
    end_uploads(true);
    images_to_send_.clear();
    buffers_to_send_.clear();
    images_.for_each([](Image /*image*/, ImageEntry& entry) { entry.texture.reset(); });
    buffers_.for_each([](Buffer /*buffer*/, BufferEntry& entry) { entry.block.reset(); });
}

void Store::replay(Frames& frames) {
    images_.for_each([&](Image image, ImageEntry& entry) { realise(frames, image, entry); });
    buffers_.for_each([&](Buffer buffer, BufferEntry& entry) { realise(frames, buffer, entry); });
}

} // namespace ghost::gpu
