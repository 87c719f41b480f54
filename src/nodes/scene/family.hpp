#pragma once

#include "nodes/images/family.hpp"
#include "nodes/services.hpp"
#include "scene/world.hpp"

/// What the files of 3D nodes share.
namespace ghost::nodes::scenes {

using namespace graph;
using images::fraction;
using images::Wire;
using images::within;
using pin::boolean;
using pin::choice;
using pin::integer;
using pin::number;
using scene::MaterialHandle;
using scene::MeshHandle;
using scene::ObjectHandle;

inline scene::World& world(const Context& context) { return *context.services->world; }

/// The node's object, if it holds nothing else.
ObjectHandle object(const Context& context);

/// Linear, with straight alpha.
Color linear(Color color);

/// The length of a node's spread: that of the longest, or 0 if any is empty.
std::size_t spread_length(std::initializer_list<std::size_t> lengths);

/// Works something out from each element of a spread; only once, if there is only one.
template <typename T, typename Function>
class Derived {
public:
    Derived(In<T> spread, Function function)
        : spread_(spread), function_(function), first_(function(spread.size() == 0 ? T() : spread[0])) {}

    auto operator[](std::size_t index) const { return spread_.size() == 1 ? first_ : function_(spread_[index]); }

private:
    In<T> spread_;
    Function function_;
    std::invoke_result_t<Function, T> first_;
};

/// The pins with which an object is placed, in the order of a Placing.
constexpr Pin position = pin::vec3("position").doc("Metres, y up").may_be_empty();
constexpr Pin rotation = pin::vec3("rotation").range(0, 1).doc("Turns about x, then y, then z").may_be_empty();
constexpr Pin scale = pin::vec3("scale", 1, 1, 1).may_be_empty();
constexpr Pin transform = pin::matrix("transform").doc("Applied after the scale, rotation and position").may_be_empty();
constexpr Pin tint = pin::color("color").doc("Multiplies the colours of its materials and lights").may_be_empty();

struct Placing {
    In<Vec3> positions;
    In<Vec3> rotations;
    In<Vec3> scales;
    In<Matrix> transforms;
    In<Color> colors;
};

/// Gives the object an instance for each element, and returns it.
ObjectHandle place(const Context& context, ObjectHandle object, const Placing& placing);

/// A list of wires, without those that name nothing, copied into `room`.
std::span<const ObjectHandle> handles(In<ObjectHandle> wires, std::vector<ObjectHandle>& room);

enum class AlphaMode : std::uint8_t { opaque, mask, blend, add };
constexpr Pin unlit = boolean("unlit").doc("Shows its colour as it is, as a screen does");

/// Those of a material.
std::uint32_t flags_for(AlphaMode alpha, bool double_sided, bool is_unlit);

void add_meshes(Registry& registry);
void add_materials(Registry& registry);
void add_objects(Registry& registry);
void add_surface_shader(Registry& registry);
void add_models(Registry& registry);
void add_particles(Registry& registry);
void add_lights(Registry& registry);
void add_fixtures(Registry& registry);
void add_render(Registry& registry);

} // namespace ghost::nodes::scenes
