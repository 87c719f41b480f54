#pragma once

#include "shader/effect.hpp"
#include "shader/run/held.hpp"

#include <map>
#include <tuple>

namespace ghost::shader {

class Programs;

/// What is behind a Workshop. Each thing is made when it is first asked for.
class Supplies {
public:
    explicit Supplies(gpu::Gpu& device) : gpu(device) {}

    /// Transparent black.
    gpu::Image blank(Texture::Shape shape = Texture::Shape::flat);
    /// Random bytes, the same on every run.
    gpu::Image noise(const Texture& texture);

    /// A verdict that never says that there was a cut.
    gpu::Buffer acquittal();
    /// The time that this frame's guarded passes have taken. Whoever uses it clears the next frame's.
    gpu::Buffer ledger() { return ledger_after(0); }
    gpu::Buffer next_ledger() { return ledger_after(1); }

    /// The same for all who hold them at once. Each must hold the effect too.
    std::shared_ptr<const Programs> programs(const Effect& effect);

    /// A label that nobody else has for as long as the pointer is held.
    std::shared_ptr<const gpu::Label> lend_label();

    gpu::Gpu& gpu;

private:
    gpu::Buffer ledger_after(std::uint32_t frames);

    std::array<Held<gpu::Image>, 3> blanks_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, Texture::Shape, bool, bool>, Held<gpu::Image>> noises_;
    Held<gpu::Buffer> acquittal_;
    std::map<const Effect*, std::weak_ptr<const Programs>> programs_;
    std::array<Held<gpu::Buffer>, 2> ledgers_;
    std::uint64_t ledger_serial_ = 0;
    std::vector<std::shared_ptr<const gpu::Label>> labels_;
};

/// Of a texture of this shape. A cube or a volume has the width on every side.
gpu::ImageSpec shaped(Size size, Texture::Shape shape, gpu::Format format);

} // namespace ghost::shader
