#include "graph/declare.hpp"
#include "nodes/drawing/bloom.hpp"
#include "nodes/drawing/drawing.hpp"
#include "nodes/post_effect.hpp"

namespace ghost::nodes {

void add_blurs(graph::Registry& registry) {
    using namespace graph;
    using image::Wire;
    using pin::number;
    registry.add(post_effect(node("image.blur", "A Gaussian blur, in linear light.",
                                  {pin::image("image"), number("sigma", 8).range(0, 100).doc("Pixels")},
                                  {pin::image("out")}, [](Context& context, Wire input, double sigma) {
                                      return context.local<BlurStage>(context).describe(input, sigma);
                                  })));
    registry.add(post_effect(node(
        "image.bloom", "Adds a wide glow around what is bright.",
        {pin::image("image"),
         number("threshold", 0.5)
             .range(0, 1)
             .doc("The brightness above which things glow, as a colour picker shows it"),
         number("knee", 1).range(0, 1).doc("How far below the threshold the glow fades in, as a share of it"),
         number("radius", 100).range(0, 400).doc("Pixels: the sigma of the widest part of the glow"),
         number("intensity", 1).range(0, 4), pin::color("tint")},
        {pin::image("out")},
        [](Context& context, Wire input, double threshold, double knee, double radius, double intensity, Color tint) {
            return context.local<Bloom>(context).describe(input, threshold, knee, radius, intensity, tint);
        })));
}

} // namespace ghost::nodes
