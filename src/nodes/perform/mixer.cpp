// The parts of a deck that draw.
#include "image/stage.hpp"
#include "image/standby.hpp"
#include "nodes/perform/deck.hpp"
#include "nodes/perform/family.hpp"

#include <numbers>

namespace ghost::nodes::perform {
namespace {

using ghost::image::find_operator;
using ghost::image::Sizing;
using ghost::image::Stage;
using ghost::image::Wire;

/// In the order of operators/fit.glsl.
constexpr auto fits = std::to_array<std::string_view>({"contain", "cover", "stretch"});
constexpr double stretch = 2;

constexpr Pin clips_pin = pin::image("clips").may_be_empty().doc("A list of wires: videos, looks, or other decks");
constexpr Pin fit_pin = choice("fit", fits, 1).doc("How a clip of another shape meets the show's size");

Wire pick(In<Wire> wires, Integer index) { return index >= 0 && index < std::ssize(wires) ? wires[index] : Wire{}; }

struct Mixer {
    explicit Mixer(const Context& context)
        : stage(context.services->images, false), standby(context.services->images) {}

    Stage stage;
    ghost::image::Standby standby;
    std::vector<Wire> waiting;
};

struct Picker {
    explicit Picker(const Context& context)
        : from(context.services->images, true), to(context.services->images, true) {}

    Stage from;
    Stage to;
};

} // namespace

const NodeType& mixer_type() {
    static const NodeType type = node(
        "deck.mixer", "",
        {clips_pin,
         pin::image("transitions").may_be_empty().doc("Wires from shader.pixel nodes with ISF or gl-transitions files"),
         integer("transition").may_be_empty(),
         number("angle").range(0, 1).doc("Where a wipe, slide or push heads, in turns. 0 is to the right"),
         number("softness", 0.1).range(0, 1).doc("Of the edge of a wipe, iris, dissolve or luma"), fit_pin,
         integer("playing"), integer("leaving"), number("progress"), integer("through")},
        {pin::image("out")},
        [&op = find_operator("transition")](Context& context, In<Wire> clips, In<Wire> customs, In<double> ways,
                                            double angle, double softness, double fit, Integer playing, Integer leaving,
                                            double progress, Integer through) {
            auto& mixer = context.local<Mixer>(context);
            if (progress == 1 || mixer.waiting.empty()) { // Not on each frame of a transition.
                mixer.waiting.clear();
                for (const In<Wire>& wires : {clips, customs}) {
                    for (std::size_t index = 0; index < wires.size(); ++index) {
                        mixer.waiting.push_back(wires[index]);
                    }
                }
                mixer.standby.hold(mixer.waiting);
            }

            const bool mixes = progress < 1 && through < 0;
            const double way = ways.size() == 0 ? 0 : ways[std::max<Integer>(playing < 0 ? leaving : playing, 0)];
            const double turned = 2 * std::numbers::pi * values::fract(angle);
            return mixer.stage.apply(op,
                                     {mixes ? pick(clips, leaving) : Wire{},
                                      through < 0 ? pick(clips, playing) : pick(customs, through),
                                      mixes ? progress : 1.0, mixes ? way : 0.0, through < 0 ? fit : stretch,
                                      Vec2(std::cos(turned), std::sin(turned)), std::max(saturate(softness), 1e-3)},
                                     Sizing::show());
        });
    return type;
}

const NodeType& picker_type() {
    static const NodeType type = node(
        "deck.picker", "", {clips_pin, fit_pin, integer("playing"), integer("leaving")},
        {pin::image("from"), pin::image("to")},
        [&op = find_operator("fit")](Context& context, In<Wire> clips, double fit, Integer playing, Integer leaving) {
            auto& picker = context.local<Picker>(context);
            return std::tuple(picker.from.apply(op, {pick(clips, leaving), fit}, Sizing::show()),
                              picker.to.apply(op, {pick(clips, playing), fit}, Sizing::show()));
        });
    return type;
}

} // namespace ghost::nodes::perform
