#include "gpu/gpu.hpp"
#include "image/stages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ghost::image {
namespace {

/// Small enough that a product of four is still a finite float, and that it fits an int.
double tame(double number) { return std::isnan(number) ? 0 : std::clamp(number, -1e9, 1e9); }

float tame(float number) { return static_cast<float>(tame(double{number})); }

template <typename Vector, std::size_t Count>
void pack_reals(const Argument& argument, Values& values) {
    const auto& vector = std::get<Vector>(argument);
    for (const double real : std::bit_cast<std::array<double, Count>>(vector)) {
        values.words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(tame(real))));
    }
}

void pack(const Parameter& parameter, const Argument& argument, Structure& structure, Values& values) {
    constexpr std::array reals{pack_reals<double, 1>, pack_reals<glm::dvec2, 2>, pack_reals<glm::dvec3, 3>,
                               pack_reals<glm::dvec4, 4>};
    switch (parameter.type) {
    case Parameter::Type::real:
        reals.at(parameter.words - 1)(argument, values);
        break;
    case Parameter::Type::integer:
    case Parameter::Type::boolean:
        values.words.push_back(static_cast<std::int32_t>(tame(std::get<double>(argument))));
        break;
    case Parameter::Type::texture:
        values.textures.push_back(std::get<gpu::Image>(argument));
        break;
    case Parameter::Type::ramp:
        for (const auto& [color, position] : std::get<std::span<const Stop>>(argument)) {
            values.stops.push_back({{tame(color.r), tame(color.g), tame(color.b), tame(color.a)}, tame(position)});
        }
        if (values.stops.empty()) {
            values.stops.push_back({});
        }
        break;
    default:
        structure.inputs.push_back(std::get<Wire>(argument));
    }
}

Wire apply_to(Stages& stages, Wire wire, const Operator& op, std::span<const Argument> arguments,
              const Sizing& sizing) {
    if (arguments.size() != op.parameters.size()) {
        fail("the operator {} takes {} arguments, not {}", op.name, op.parameters.size(), arguments.size());
    }
    stages.draft(Kind::pixels, sizing);
    stages.structure.op = &op;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        pack(op.parameters[index], arguments[index], stages.structure, stages.values);
    }
    return stages.describe(wire);
}

} // namespace

Stage::Stage(Compositor& compositor, bool moving, Wire part_of) : Stage(compositor.stages(), moving, part_of) {}

Stage::Stage(Stages& stages, bool moving, Wire part_of) : stages_(stages), wire_(stages.add(moving, part_of)) {}

Stage::~Stage() { stages_.remove(wire_); }

Wire Stage::apply(const Operator& op, std::span<const Argument> arguments, const Sizing& sizing) {
    return apply_to(stages_, wire_, op, arguments, sizing);
}

Wire Stage::paint(Painter& painter, std::span<const Wire> inputs, const Sizing& sizing, Painting painting) {
    stages_.draft(Kind::painted, sizing);
    stages_.structure.painting = painting;
    stages_.structure.painter = &painter;
    stages_.structure.inputs.assign(inputs.begin(), inputs.end());
    stages_.touch(wire_);
    return stages_.describe(wire_);
}

Wire Stage::show(gpu::Image texture) { return show_texture(texture, false); }

Wire Stage::show_data(gpu::Image texture) { return show_texture(texture, true); }

Wire Stage::show_texture(gpu::Image texture, bool data) {
    stages_.draft(texture ? Kind::texture : Kind::empty, {});
    stages_.structure.painting.data = data;
    if (texture) {
        stages_.structure.texture_size = stages_.gpu.spec(texture).size;
        stages_.touch(wire_);
    }
    stages_[stages_.describe(wire_)].texture = texture;
    return wire_;
}

Wire Stage::feed_back(Wire input) {
    static const Operator& remember = find_operator("remember");
    if (!stages_[wire_].writer) {
        const Wire writer = stages_.add(false, wire_);
        stages_[wire_].writer = writer;
    }
    apply_to(stages_, stages_[wire_].writer, remember, std::array{Argument(input)}, {.like = wire_});
    stages_.draft(Kind::feedback, {.like = input});
    stages_.structure.texture_size = stages_[wire_].structure.texture_size;
    return stages_.describe(wire_);
}

void Stage::complain(std::string_view message) { stages_.complain(wire_, message); }

void Stage::expect_motion() { stages_.expect_motion(wire_); }

} // namespace ghost::image
