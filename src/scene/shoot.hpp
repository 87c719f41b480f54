#pragma once

#include "scene/division.hpp"
#include "scene/scene.hpp"

#include <functional>

namespace ghost::scene {

class Trees;

/// Where a picture stands among those before it.
struct Take {
    std::uint64_t frame = 0;
    std::uint64_t epoch = 0;  ///< The world's.
    std::uint64_t scene = 0;  ///< Changes with the scene and its textures,
    std::uint64_t look = 0;   ///< and this with the camera and the settings too.
    std::uint32_t height = 0; ///< In pixels, whatever the preset or PerfGuard has made of it.
    bool held = false;
    bool patient = false; ///< It may take longer than a frame.
    bool follows = false; ///< It has a past to lean on.
};

/// The recording of one camera's picture. Each part writes the addresses that its passes declare into `shot`, which
/// goes to the GPU when the recording ends.
class Shoot {
public:
    /// While it lives, every pass that opens the shot makes these declarations too.
    class Also {
    public:
        Also(Shoot& shoot, std::function<void(gpu::Pass&)> declare)
            : shoot_(shoot), declare_(std::move(declare)), outer_(std::exchange(shoot.also_, this)) {}
        ~Also() { shoot_.also_ = outer_; }
        Also(const Also&) = delete;
        Also& operator=(const Also&) = delete;

    private:
        friend class Shoot;
        Shoot& shoot_;
        std::function<void(gpu::Pass&)> declare_;
        const Also* outer_;
    };

    Shoot(gpu::Gpu& device, const Scene& subject, Size picture, Division chosen, const Shot& start)
        : gpu(device), scene(subject), size(picture), division(chosen), shot(start),
          staged_(device.stage<Shot>(kind(), 1)) {}
    ~Shoot() { staged_.values[0] = shot; }
    Shoot(const Shoot&) = delete;
    Shoot& operator=(const Shoot&) = delete;

    /// Declares that the pass reads the scene, and returns the address of the shot.
    Address open(gpu::Pass& pass) {
        scene.read(pass, shot);
        for (const Also* also = also_; also != nullptr; also = also->outer_) {
            also->declare_(pass);
        }
        return staged_.address;
    }

    /// The workgroups for a thread a pixel.
    gpu::Groups pixels() const { return gpu::cover(size, {pixel_group, pixel_group}); }

    gpu::Gpu& gpu;
    const Scene& scene;
    const Size size;
    const Division division;
    Shot shot;
    const Trees* trees = nullptr; ///< If anything traces rays.

private:
    static gpu::Label kind() {
        static const gpu::Label label("scene.cameras");
        return label;
    }

    gpu::Staged<Shot> staged_;
    const Also* also_ = nullptr;
};

} // namespace ghost::scene
