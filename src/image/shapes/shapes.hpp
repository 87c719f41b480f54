#pragma once

#include "image/painter.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace ghost::image {

/// What a spread says of each shape. docs/drawing.md gives the units.
enum class Trait : std::uint8_t {
    form,
    position, ///< Two numbers. The start of a line.
    end,      ///< Two numbers.
    size,     ///< Two numbers.
    width,
    rotation,
    color, ///< Four numbers.
    corner,
    points,
    inner,
    stroke,
    softness,
    glow,
    cap,
    cell,
    blend,
};

/// Draws a spread of shapes, in order, over its first input. Sprites are cut from the second.
///
/// One dispatch places the shapes and marks them in coarse bins, one lists each bin's in order, and one draws the
/// tiles.
class Shapes : public Painter {
public:
    enum class Source : std::uint8_t { shapes, lines, sprites };

    struct Spread {
        Trait trait;
        const double* numbers;
        std::uint32_t count; ///< Of elements.
        std::uint32_t width; ///< Numbers to an element.
    };

    Shapes(gpu::Gpu& gpu, Source source) : gpu_(gpu), source_(source) {}
    ~Shapes() override;
    Shapes(const Shapes&) = delete;
    Shapes& operator=(const Shapes&) = delete;

    /// Copies the spreads. Shorter ones wrap, and if any is empty there are no shapes. A trait that is left out is 0.
    /// `grid` is the columns and rows of a sprite sheet.
    void set(std::span<const Spread> spreads, Size grid = {1, 1});

    bool ready(gpu::Gpu& gpu) override;
    void paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) override;

private:
    /// What placed shapes depend on besides the spreads.
    struct Setting {
        Size size;
        Size sheet;
        std::uint32_t epoch = 0;

        bool operator==(const Setting&) const = default;
    };

    void place(const Setting& setting, Size grid);

    gpu::Gpu& gpu_;
    Source source_;
    std::uint32_t count_ = 0;
    Size grid_;
    std::vector<float> upload_; ///< The table of columns, and then their numbers.
    std::optional<Setting> placed_;
    gpu::Buffer shapes_;
    gpu::Buffer lists_;
    std::uint64_t shape_bytes_ = 0;
    std::uint64_t list_bytes_ = 0;
};

} // namespace ghost::image
