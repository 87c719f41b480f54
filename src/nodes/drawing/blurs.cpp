#include "graph/declare.hpp"
#include "image/blur/blur.hpp"
#include "image/stage.hpp"
#include "nodes/drawing/drawing.hpp"
#include "nodes/post_effect.hpp"
#include "nodes/services.hpp"

namespace ghost::nodes {
namespace {

using namespace graph;
using image::Stage;
using image::Wire;

class BlurStage {
public:
    explicit BlurStage(const Context& context, Wire part_of = {})
        : stage_(context.services->images, context.moving, part_of) {}

    Wire describe(Wire input, double sigma) {
        blur_.sigma = sigma;
        return stage_.paint(blur_, {&input, 1});
    }

private:
    image::Blur blur_;
    Stage stage_;
};

/// Every step but the threshold is linear and takes no notice of where things sit on the pixel grid. The threshold
/// would, so it is taken of an image that is soft enough to look alike at every position.
class Bloom {
public:
    explicit Bloom(const Context& context)
        : out_(context.services->images, context.moving), half_(part(context)), soft_(part(context)),
          softer_(part(context)), bright_(part(context)), glow_(part(context)),
          blurs_{BlurStage(context, out_.wire()), BlurStage(context, out_.wire()), BlurStage(context, out_.wire()),
                 BlurStage(context, out_.wire())} {}

    Wire describe(Wire input, double threshold, double knee, double radius, double intensity, Color tint) {
        static const image::Operator& soften = image::find_operator("bloom_soften");
        static const image::Operator& bright = image::find_operator("bloom_bright");
        static const image::Operator& merge = image::find_operator("bloom_merge");
        static const image::Operator& bloom = image::find_operator("bloom");
        half_.apply(soften, {input, 2.0, 0.75}, {.factor = {0.5, 0.5}}); // Weights 1, 3, 3, 1.
        soft_.apply(soften, {half_.wire(), 1.0, 0.5});                   // Weights 1, 2, 1.
        softer_.apply(soften, {soft_.wire(), 1.0, 0.5});
        bright_.apply(bright, {softer_.wire(), threshold, knee});
        std::array<image::Argument, 4> layers;
        double sigma = radius / 2;
        for (std::size_t layer = 0; layer < layers.size(); ++layer, sigma /= 3) {
            layers[layer] = blurs_[layer].describe(bright_.wire(), sigma);
        }
        return out_.apply(bloom, {input, glow_.apply(merge, layers), intensity, tint});
    }

private:
    Stage part(const Context& context) const { return {context.services->images, context.moving, out_.wire()}; }

    Stage out_;
    Stage half_;
    Stage soft_;
    Stage softer_;
    Stage bright_;
    Stage glow_;
    std::array<BlurStage, 4> blurs_;
};

} // namespace

void add_blurs(Registry& registry) {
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
