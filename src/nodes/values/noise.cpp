#include "nodes/values/dice.hpp"
#include "nodes/values/family.hpp"
#include "nodes/values/gradient_noise.hpp"

namespace ghost::nodes::values {
namespace {

constexpr int most_octaves = 16;

constexpr Pin time_pin = number("time").doc("Wire seconds here. The pattern changes about once for each 1.");
constexpr Pin frequency_pin =
    number("frequency", 1).range(0, 16).doc("About how many features a unit of position holds.");
constexpr Pin amplitude_pin = number("amplitude", 1).range(0, 2);
constexpr Pin seed_pin =
    integer("seed").doc("Each seed is an unrelated noise, so a spread of them moves things apart.");
constexpr Pin octaves_pin =
    integer("octaves", 1).limit(1, most_octaves).doc("Layers of detail, each twice as fine as the last.");
constexpr Pin roughness_pin = number("roughness", 0.5).range(0, 1).doc("How strong each octave is against the last.");

/// The pins that all the noises end with.
struct Settings {
    In<double> frequency;
    In<double> amplitude;
    In<double> seed;
    Integer octaves;
    double roughness;
};

/// Samples `Fields` noises at each of `count` points. `point(index, frequency)` gives the coordinates, and
/// `add(result, field, run, lane)` adds what one field brings to an element.
template <std::size_t Dimensions, std::uint32_t Fields, bool WithSlope, typename T>
void sample(Out<T> out, std::size_t count, const Settings& settings, auto point, auto add) {
    if (settings.octaves > most_octaves) {
        fail("{} octaves are over the limit of {}", settings.octaves, most_octaves);
    }
    count = std::max(count, longest(settings.frequency, settings.amplitude, settings.seed));
    double* words = out.spread().resize(count);
    const auto seed_at = [&](std::size_t at) { return static_cast<std::uint32_t>(Dice(settings.seed[at], 0).bits()); };
    const std::uint32_t first_seed = seed_at(0);

    using Run = NoiseRun<Dimensions, WithSlope>;
    Run run;
    typename Run::template Lanes<T> results;
    for (std::size_t first = 0; first < count; first += Run::most) {
        run.size = std::min(Run::most, count - first);
        for (std::size_t lane = 0; lane < run.size; ++lane) {
            const Vec4 coordinates = point(first + lane, settings.frequency[first + lane]);
            for (int axis = 0; axis < int{Dimensions}; ++axis) {
                run.point[axis][lane] = coordinates[axis];
            }
            run.seed[lane] = settings.seed.size() == 1 ? first_seed : seed_at(first + lane);
            results[lane] = T(0);
        }
        for (std::uint32_t field = 0; field < Fields; ++field) {
            run.sample(field, static_cast<int>(std::max<Integer>(settings.octaves, 1)), saturate(settings.roughness));
            for (std::size_t lane = 0; lane < run.size; ++lane) {
                add(results[lane], static_cast<int>(field), run, lane);
            }
        }
        for (std::size_t lane = 0; lane < run.size; ++lane) {
            store<T>(words + ((first + lane) * words_of<T>), results[lane] * settings.amplitude[first + lane]);
        }
    }
}

/// Raw noise seldom nears its bounds. This stretches it over -1..1, and eases the rare peaks in where clipping would
/// flatten them.
double stretched(float raw) {
    const float x = 2.5F * raw;
    return x / std::sqrt(1 + (x * x));
}

/// Takes the components that a position has, and leaves the rest zero.
template <typename Position>
Vec4 padded(Position position) {
    Vec4 point(0);
    std::memcpy(static_cast<void*>(&point), &position, sizeof position);
    return point;
}

template <typename Position>
void add_smooth(Registry& registry, std::string_view name, std::string_view doc, Pin position_pin) {
    registry.add(node(name, doc, {position_pin, frequency_pin, amplitude_pin, seed_pin, octaves_pin, roughness_pin},
                      {number("out").doc("Between -amplitude and amplitude.")},
                      [](In<Position> position, In<double> frequency, In<double> amplitude, In<double> seed,
                         Integer octaves, double roughness, Out<double> out) {
                          sample<words_of<Position>, 1, false>(
                              out, position.size(), {frequency, amplitude, seed, octaves, roughness},
                              [&](std::size_t at, double scale) { return padded(position[at] * scale); },
                              [](double& result, int, const auto& run, std::size_t lane) {
                                  result = stretched(run.value[lane]);
                              });
                      }));
}

/// A vector for each position, which changes with time as one more dimension.
template <typename Vector, std::uint32_t Fields, bool WithSlope, typename Add>
void add_field(Registry& registry, std::string_view name, std::string_view doc, Add) {
    constexpr std::size_t axes = words_of<Vector>;
    registry.add(node(name, doc,
                      {axes == 2 ? vec2("position") : vec3("position"), time_pin, frequency_pin, amplitude_pin,
                       seed_pin, octaves_pin, roughness_pin},
                      {axes == 2 ? vec2("out") : vec3("out")},
                      [](In<Vector> position, In<double> time, In<double> frequency, In<double> amplitude,
                         In<double> seed, Integer octaves, double roughness, Out<Vector> out) {
                          const auto point = [&](std::size_t at, double scale) {
                              Vec4 coordinates = padded(position[at] * scale);
                              coordinates[int{axes}] = time[at];
                              return coordinates;
                          };
                          sample<axes + 1, Fields, WithSlope>(out, longest(position, time),
                                                              {frequency, amplitude, seed, octaves, roughness}, point,
                                                              Add{});
                      }));
}

} // namespace

void add_noise(Registry& registry) {
    add_smooth<double>(registry, "noise.smooth1", "Smooth noise along a line. Wire seconds to position for a wobble.",
                       number("position"));
    add_smooth<Vec2>(registry, "noise.smooth2", "Smooth noise over a plane, or along a line that changes with y.",
                     vec2("position"));
    add_smooth<Vec3>(registry, "noise.smooth3", "Smooth noise through space, or over a plane that changes with z.",
                     vec3("position"));
    add_smooth<Vec4>(registry, "noise.smooth4", "Smooth noise through a space that changes with w.", vec4("position"));

    const auto component = [](auto& result, int field, const auto& run, std::size_t lane) {
        result[field] = stretched(run.value[lane]);
    };
    add_field<Vec2, 2, false>(registry, "noise.vector2",
                              "A smooth 2D offset for each position, up to amplitude on each axis. Add it to points to "
                              "make them drift.",
                              component);
    add_field<Vec3, 3, false>(registry, "noise.vector3",
                              "A smooth 3D offset for each position, up to amplitude on each axis.", component);
    add_field<Vec2, 1, true>(registry, "noise.curl2",
                             "A swirling 2D flow that never bunches points up, with speeds of about amplitude. Add it "
                             "to points, or integrate it as their velocity.",
                             [](Vec2& result, int, const auto& run, std::size_t lane) {
                                 result = Vec2(run.slope[1][lane], -run.slope[0][lane]);
                             });
    add_field<Vec3, 3, true>(registry, "noise.curl3",
                             "A swirling 3D flow that never bunches points up, with speeds of about amplitude.",
                             [](Vec3& result, int field, const auto& run, std::size_t lane) {
                                 const int next = (field + 1) % 3;
                                 const int last = (field + 2) % 3;
                                 result[next] += run.slope[last][lane];
                                 result[last] -= run.slope[next][lane];
                             });
}

} // namespace ghost::nodes::values
