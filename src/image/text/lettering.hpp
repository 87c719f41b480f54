#pragma once

#include "image/painter.hpp"
#include "image/text/module.hpp"

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace ghost::image::text {

/// Draws blocks of a layout, in order, over its input. Moving, turning or scaling them sends up only their places.
class Lettering : public Painter {
public:
    /// Lengths are in heights of the picture, from its centre.
    struct Line {
        std::uint32_t block;
        glm::dvec2 position;
        glm::dvec2 origin;  ///< The point of the block that is there, in ems.
        glm::dvec2 heading; ///< A unit vector along the baseline.
        double size;        ///< Of an em.
        glm::dvec4 color;   ///< Linear and premultiplied.
        double period;      ///< In ems. If above 0, the block repeats along its baseline.
        double reveal;

        bool operator==(const Line&) const = default;
    };

    explicit Lettering(gpu::Gpu& gpu) : gpu_(gpu) {}
    ~Lettering() override;
    Lettering(const Lettering&) = delete;
    Lettering& operator=(const Lettering&) = delete;

    /// Returns whether that is news. It goes up to the GPU from now on.
    bool set_layout(const std::shared_ptr<const Layout>& layout);
    std::vector<Line> lines;
    bool has_background = false;

    bool ready(gpu::Gpu& gpu) override;
    void paint(gpu::Gpu& gpu, std::span<const Picture> inputs, const Picture& target) override;

private:
    /// The bins from the first up to, but not including, the second.
    struct Span {
        glm::uvec2 first;
        glm::uvec2 end;
    };

    gpu::Gpu& gpu_;
    std::shared_ptr<const Layout> layout_;
    gpu::Buffer words_;
    std::vector<Span> spans_;
    std::vector<std::uint32_t> bins_;
};

} // namespace ghost::image::text
