#pragma once

#include "graph/context.hpp"
#include "graph/element.hpp"
#include "image/blur/blur.hpp"
#include "image/stage.hpp"
#include "nodes/services.hpp"

#include <array>

namespace ghost::nodes {

class BlurStage {
public:
    explicit BlurStage(const graph::Context& context, image::Wire part_of = {})
        : stage_(context.services->images, context.moving, part_of) {}

    image::Wire describe(image::Wire input, double sigma) {
        blur_.sigma = sigma;
        return stage_.paint(blur_, {&input, 1});
    }

private:
    image::Blur blur_;
    image::Stage stage_;
};

/// Every step but the threshold is linear and takes no notice of where things sit on the pixel grid. The threshold
/// would, so it is taken of an image that is soft enough to look alike at every position.
class Bloom {
public:
    explicit Bloom(const graph::Context& context, image::Wire part_of = {})
        : out_(context.services->images, context.moving, part_of), whole_(part_of ? part_of : out_.wire()),
          half_(part(context)), soft_(part(context)), softer_(part(context)), bright_(part(context)),
          glow_(part(context)), blurs_{BlurStage(context, whole_), BlurStage(context, whole_),
                                       BlurStage(context, whole_), BlurStage(context, whole_)} {}

    image::Wire describe(image::Wire input, double threshold, double knee, double radius, double intensity,
                         graph::Color tint) {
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
    image::Stage part(const graph::Context& context) const {
        return {context.services->images, context.moving, whole_};
    }

    image::Stage out_;
    image::Wire whole_;
    image::Stage half_;
    image::Stage soft_;
    image::Stage softer_;
    image::Stage bright_;
    image::Stage glow_;
    std::array<BlurStage, 4> blurs_;
};

} // namespace ghost::nodes
