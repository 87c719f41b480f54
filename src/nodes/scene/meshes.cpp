#include "base/hash.hpp"
#include "nodes/scene/family.hpp"
#include "scene/primitives.hpp"

namespace ghost::nodes::scenes {
namespace {

namespace primitives = scene::primitives;
using scene::MeshData;

constexpr double most_divisions = 4096;

constexpr Pin out = pin::mesh("out");
constexpr Pin flat = boolean("flat").doc("Shades each triangle as a facet");

constexpr Pin metres(std::string_view name, double value) { return number(name, value).range(0, 10).doc("Metres"); }

constexpr Pin divisions(std::string_view name, double value, double least) {
    return integer(name, value).limit(least, most_divisions);
}

float length(double value) { return static_cast<float>(within(value, 0, 1e6)); }

std::uint32_t count(Integer value, Integer least) {
    return static_cast<std::uint32_t>(std::clamp(value, least, static_cast<Integer>(most_divisions)));
}

/// Nodes of one type with the same inputs share what `make` gives. Only so many of the first inputs count.
MeshHandle made(const Context& context, bool faceted, std::function<MeshData()> make,
                std::size_t shaping_inputs = SIZE_MAX) {
    std::uint64_t key = hash(context.type->name);
    for (const View& input : context.inputs.first(std::min(shaping_inputs, context.inputs.size()))) {
        key = hash(std::as_bytes(std::span(input.words, std::size_t{input.count} * input.width)), key);
    }
    scene::Meshes& meshes = world(context).meshes;
    const MeshHandle mesh = context.local<scene::Owned<scene::Meshes>>(meshes).handle;
    meshes.make(mesh, key, context.key, [faceted, make = std::move(make)] {
        MeshData data = make();
        data.flat = faceted;
        return data;
    });
    return mesh;
}

/// `count` elements, wrapping; none if the spread is empty.
template <typename To, typename From>
std::vector<To> copied(In<From> spread, std::size_t count, auto convert) {
    std::vector<To> copy(spread.size() == 0 ? 0 : count);
    for (std::size_t at = 0; at < copy.size(); ++at) {
        copy[at] = To(convert(spread[at]));
    }
    return copy;
}

MeshHandle heightfield(Context& context, In<double> heights, Integer columns, Vec2 size, bool faceted) {
    const std::uint32_t across = count(columns, 2);
    if (heights.size() > 1 && (heights.size() % across != 0 || heights.size() < std::size_t{2} * across)) {
        fail("{} heights are not two or more whole rows of {} columns", heights.size(), across);
    }
    auto all = copied<float>(heights, std::max(heights.size(), std::size_t{2} * across),
                             [](double height) { return scene::narrow(height); });
    return made(context, faceted, [=, all = std::move(all)] {
        return all.empty() ? MeshData() : primitives::heightfield({length(size.x), length(size.y)}, across, all);
    });
}

MeshHandle relief(Context& context, Vec2 size, std::uint32_t columns, std::uint32_t rows, bool faceted, Wire image,
                  double height) {
    const glm::vec2 sides(length(size.x), length(size.y));
    const auto grid = [=] {
        MeshData data = primitives::plane(sides, columns, rows);
        data.simplified = false;
        return data;
    };
    const MeshHandle mesh = made(context, faceted, grid, 4);
    scene::World& all = world(context);
    if (!image) {
        all.meshes.relax(mesh);
        return mesh;
    }
    const scene::Deformation raised{.heights = all.textures.of(image, scene::Usage::heights),
                                    .height = scene::narrow(height),
                                    .cell = {1 / static_cast<float>(columns), 1 / static_cast<float>(rows)},
                                    .size = {sides.x, sides.y}};
    all.meshes.deform(mesh, std::uint64_t{columns + 1} * (rows + 1)) = raised;
    return mesh;
}

MeshHandle triangles(Context& context, In<Vec3> positions, In<Integer> indices, In<Vec2> uvs, In<Color> colors,
                     bool faceted) {
    const bool listed = indices.size() > 1;
    const std::size_t corners = listed ? indices.size() : positions.size();
    if (corners > 1 && corners % 3 != 0) {
        fail("{} {} are not a whole number of triangles", corners, listed ? "indices" : "positions");
    }
    MeshData mesh{.positions = copied<glm::vec3>(positions, positions.size(), std::identity()),
                  .uvs = copied<glm::vec2>(uvs, positions.size(), std::identity()),
                  .colors = copied<glm::vec4>(colors, positions.size(), linear)};
    for (std::size_t at = 0; at < corners / 3 * 3 && positions.size() != 0; ++at) {
        const Integer index = listed ? indices[at] : static_cast<Integer>(at);
        if (index < 0 || std::cmp_greater_equal(index, positions.size())) {
            fail("index {} is {}, and there are {} positions, counted from 0", at, index, positions.size());
        }
        mesh.indices.push_back(static_cast<std::uint32_t>(index));
    }
    return made(context, faceted, [mesh = std::move(mesh)] { return mesh; });
}

} // namespace

void add_meshes(Registry& registry) {
    registry.add(node("mesh.box", "A box, with the whole texture on each face.",
                      {pin::vec3("size", 1, 1, 1).doc("Metres")}, {out}, [](Context& context, Vec3 size) {
                          return made(context, false, [=] {
                              return primitives::box({length(size.x), length(size.y), length(size.z)});
                          });
                      }));
    registry.add(node(
        "mesh.plane", "A level sheet that faces up. The top of its texture is towards -z.",
        {pin::vec2("size", 1, 1).doc("Metres, along x and z"), divisions("columns", 1, 1), divisions("rows", 1, 1)},
        {out}, [](Context& context, Vec2 size, Integer columns, Integer rows) {
            return made(context, false, [=] {
                return primitives::plane({length(size.x), length(size.y)}, count(columns, 1), count(rows, 1));
            });
        }));
    registry.add(
        node("mesh.sphere", "A sphere of 2 × segments × (rings - 1) triangles, mapped by longitude and latitude.",
             {metres("radius", 0.5), divisions("segments", 64, 3), divisions("rings", 32, 2), flat}, {out},
             [](Context& context, double radius, Integer segments, Integer rings, bool faceted) {
                 return made(context, faceted,
                             [=] { return primitives::sphere(length(radius), count(segments, 3), count(rings, 2)); });
             }));
    registry.add(node("mesh.capsule", "An upright cylinder with round ends.",
                      {metres("radius", 0.25), metres("height", 0.5).doc("Metres, of the straight part"),
                       divisions("segments", 48, 3), flat},
                      {out}, [](Context& context, double radius, double height, Integer segments, bool faceted) {
                          return made(context, faceted, [=] {
                              return primitives::capsule(length(radius), length(height), count(segments, 3));
                          });
                      }));
    registry.add(
        node("mesh.cylinder", "An upright cylinder or, if it tapers, a cone.",
             {metres("radius", 0.5), metres("height", 1), fraction("taper", 0).doc("1 brings the top to a point"),
              divisions("segments", 48, 3), divisions("rings", 1, 1), flat},
             {out},
             [](Context& context, double radius, double height, double taper, Integer segments, Integer rings,
                bool faceted) {
                 return made(context, faceted, [=] {
                     return primitives::cylinder(length(radius), length(radius * (1 - taper)), length(height),
                                                 count(segments, 3), count(rings, 1));
                 });
             }));
    registry.add(node(
        "mesh.torus", "A ring that lies level.",
        {metres("radius", 0.5), metres("thickness", 0.15).doc("Metres: the radius of its tube"),
         divisions("segments", 64, 3), divisions("sides", 32, 3), flat},
        {out}, [](Context& context, double radius, double thickness, Integer segments, Integer sides, bool faceted) {
            return made(context, faceted, [=] {
                return primitives::torus(length(radius), length(thickness), count(segments, 3), count(sides, 3));
            });
        }));
    registry.add(node("mesh.heightfield", "Ground, from a grid of heights.",
                      {number("heights").doc("Metres, row after row from -z").may_be_empty(),
                       divisions("columns", 2, 2), pin::vec2("size", 10, 10).doc("Metres, along x and z"), flat},
                      {out}, [](Context& context, In<double> heights, Integer columns, Vec2 size, bool faceted) {
                          return heightfield(context, heights, columns, size, faceted);
                      }));
    registry.add(node(
        "mesh.relief", "A heightfield that an image raises, on the GPU, however often that changes.",
        {pin::vec2("size", 10, 10).doc("Metres, along x and z"), divisions("columns", 128, 1),
         divisions("rows", 128, 1), flat, pin::image("image").doc("Its top is towards -z"),
         metres("height", 1).doc("Metres, for white")},
        {out}, [](Context& context, Vec2 size, Integer columns, Integer rows, bool faceted, Wire image, double height) {
            return relief(context, size, count(columns, 1), count(rows, 1), faceted, image, height);
        }));
    registry.add(node("mesh.triangles", "A mesh from spreads. Its triangles run anticlockwise, seen from the front.",
                      {pin::vec3("positions").may_be_empty(),
                       integer("indices")
                           .doc("Three for each triangle; without them, the positions are taken in turn")
                           .may_be_empty(),
                       pin::vec2("uvs").doc("From the top left of a texture").may_be_empty(),
                       pin::color("colors").may_be_empty(), flat},
                      {out},
                      [](Context& context, In<Vec3> positions, In<Integer> indices, In<Vec2> uvs, In<Color> colors,
                         bool faceted) { return triangles(context, positions, indices, uvs, colors, faceted); }));
}

} // namespace ghost::nodes::scenes
