#pragma once

#include "gpu/vulkan/recording.hpp"
#include "gpu/vulkan/trash.hpp"

namespace ghost::gpu {

/// The memory behind transient images and buffers, kept from frame to frame.
///
/// A pass needs an image's bindless index before it is known how long the image lives. So each transient image has a
/// slot of its own, which is pointed at shared memory once the frame has been scheduled.
class Transients {
public:
    struct Named {
        std::uint32_t resource;
        std::uint32_t slot;
    };

    Transients(SharedDevice device, Slots& slots, Trash& trash);
    Transients(const Transients&) = delete;
    Transients& operator=(const Transients&) = delete;
    ~Transients();

    Named add_image(const ImageSpec& spec, Recording& recording);
    Block& take_buffer(std::uint64_t bytes, Recording& recording);
    void give_back(const Block& block);

    /// Gives the frame's images their memory. One that finds none keeps a null texture.
    void place(Recording& recording, const Schedule& schedule, Tables& tables);
    /// Ends the transients of this turn, and releases idle memory.
    void end_turn(std::uint64_t turn);

private:
    struct Shelf {
        ImageSpec spec;
        std::vector<std::unique_ptr<Texture>> textures; ///< By rank. A shelf with none is vacant.
    };
    struct Pointer {
        std::uint32_t slot;
        std::uint64_t texture_id = 0;
        std::uint64_t turn = 0;
    };
    struct Spare {
        std::unique_ptr<Block> block;
        bool taken = false;
    };

    /// The two frames in flight have slots apart.
    std::vector<Pointer>& pointers() { return pointers_[device_->submitted() % 2]; }
    void release_idle(std::uint64_t turn, std::uint64_t idle_for);

    SharedDevice device_;
    Slots& slots_;
    Trash& trash_;
    std::vector<Shelf> shelves_; ///< By kind.
    std::array<std::vector<Pointer>, 2> pointers_;
    std::vector<std::uint32_t> images_; ///< This turn's, as resources, in the order of their pointers.
    std::vector<Spare> buffers_;
    bool grew_ = false;
};

} // namespace ghost::gpu
