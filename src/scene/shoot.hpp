#pragma once

#include "scene/division.hpp"
#include "scene/scene.hpp"

namespace ghost::scene {

/// The recording of one camera's picture. Each part writes the addresses that its passes declare into `shot`, which
/// goes to the GPU when the recording ends.
class Shoot {
public:
    Shoot(gpu::Gpu& device, const Scene& subject, Size picture, Division chosen, const Shot& start)
        : gpu(device), scene(subject), size(picture), division(chosen), shot(start),
          staged_(device.stage<Shot>(kind(), 1)) {}
    ~Shoot() { staged_.values[0] = shot; }
    Shoot(const Shoot&) = delete;
    Shoot& operator=(const Shoot&) = delete;

    /// Declares that the pass reads the scene, and returns the address of the shot.
    Address open(gpu::Pass& pass) {
        scene.read(pass, shot);
        return staged_.address;
    }

    /// The workgroups for a thread a pixel.
    gpu::Groups pixels() const { return gpu::cover(size, {pixel_group, pixel_group}); }

    gpu::Gpu& gpu;
    const Scene& scene;
    const Size size;
    const Division division;
    Shot shot;

private:
    static gpu::Label kind() {
        static const gpu::Label label("scene.cameras");
        return label;
    }

    gpu::Staged<Shot> staged_;
};

} // namespace ghost::scene
