#include "cli/bench/physics_layouts.hpp"

#include "base/jobs.hpp"
#include "physics/gpu/solver.hpp"
#include "physics/jolt/machine.hpp"
#include "physics/step.hpp"

#include <fmt/format.h>

#include <numbers>
#include <random>

namespace ghost::cli::bench {
namespace {

/// The place of a cube in layers that are square grids around the y axis.
glm::vec3 on_grid(std::uint32_t index, std::uint32_t side, float pitch, float lowest) {
    const glm::vec3 cell = glm::uvec3(index % side, index / (side * side), index / side % side);
    const float middle = static_cast<float>(side - 1) / 2;
    return ((cell - glm::vec3(middle, 0, middle)) * pitch) + glm::vec3(0, lowest, 0);
}

} // namespace

std::vector<physics::Motion> falling_layout(std::uint32_t count) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(std::ceil(count / 10.0))));
    std::vector<physics::Motion> bodies(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        bodies[index].position = on_grid(index, side, 1.5F, 5);
    }
    return bodies;
}

std::vector<physics::Motion> debris_layout(std::uint32_t count) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::cbrt(count) - 1e-9));
    std::mt19937 random(count);
    const auto up_to = [&](float most) {
        const auto one = [&] { return ((static_cast<float>(random() >> 8) / (1 << 23)) - 1) * most; };
        return glm::vec3{one(), one(), one()};
    };
    std::vector<physics::Motion> bodies(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        const glm::vec3 place = on_grid(index, side, 1.8F, 1);
        bodies[index] = {place, glm::quat(up_to(0.4F)), glm::vec3(place.x / 2, 4, place.z / 2) + up_to(2)};
    }
    return bodies;
}

std::string spread_of(std::span<const physics::Motion> bodies,
                      const std::function<glm::vec3(const physics::Motion&)>& part) {
    const bool same =
        std::ranges::all_of(bodies, [&](const physics::Motion& body) { return part(body) == part(bodies[0]); });
    std::string text;
    for (const physics::Motion& body : bodies.first(same ? 1 : bodies.size())) {
        const glm::vec3 value = part(body);
        fmt::format_to(std::back_inserter(text), "{}[{},{},{}]", text.empty() ? "[" : ",", value.x, value.y, value.z);
    }
    return text + "]";
}

std::string pose_inputs(std::span<const physics::Motion> bodies) {
    const auto turns = [](const physics::Motion& body) {
        return glm::vec3(glm::eulerAngles(glm::dquat(body.rotation)) / (2 * std::numbers::pi));
    };
    return fmt::format(R"("position": {}, "rotation": {})", spread_of(bodies, &physics::Motion::position),
                       spread_of(bodies, turns));
}

std::vector<physics::Motion> read_pile(engine::Offline& offline) {
    std::vector<physics::Motion> motions;
    for (const auto& body : offline.engine().physics().solver<physics::device::Solver>().flocks[0]->read()) {
        const auto [x, y, z, w] = body.rotation;
        motions.push_back({body.mass != 0 ? std::bit_cast<glm::vec3>(body.position) : glm::vec3(NAN),
                           glm::quat(w, x, y, z), std::bit_cast<glm::vec3>(body.velocity)});
    }
    return motions;
}

Pile measure_pile(std::span<const physics::Motion> bodies) {
    Pile pile{.lowest = INFINITY};
    for (const physics::Motion& body : bodies) {
        const glm::vec3 place = body.position;
        pile.mean_height += place.y;
        pile.lowest = std::min<double>(pile.lowest, place.y);
        pile.escaped += place.y > 0 && std::abs(place.x) < floor_side / 2 && std::abs(place.z) < floor_side / 2 ? 0 : 1;
        pile.moving += glm::length(body.velocity) <= 0.05F ? 0 : 1;
    }
    pile.mean_height /= static_cast<double>(bodies.size());
    pile.moving /= static_cast<double>(bodies.size());
    return pile;
}

Peer run_jolt(std::span<const physics::Motion> start, std::int64_t ticks) {
    namespace jolt = physics::jolt;
    const auto count = static_cast<std::uint32_t>(start.size());
    const auto machine = jolt::open_machine({count + 1, (8 * count) + 1024, core_count(), true});
    machine->add(
        {.traits = {jolt::Role::fixed}, .shape = {.size = {floor_side, 2, floor_side}}, .motion = {{0, -1, 0}}});
    std::vector<jolt::BodyId> bodies;
    for (const physics::Motion& motion : start) {
        bodies.push_back(machine->add({.traits = {.sleeps = false}, .motion = motion, .mass = 1}));
    }
    machine->commit();
    const Clock::time_point began = Clock::now();
    for (std::int64_t tick = 0; tick < ticks; ++tick) {
        if (!machine->tick(1.0F / 60, 1, physics::Settings().gravity, nullptr)) {
            fail("Jolt ran out of room for contacts on tick {}", tick);
        }
    }
    const double ms = milliseconds(Clock::now() - began) / static_cast<double>(std::max<std::int64_t>(ticks, 1));
    std::vector<physics::Motion> end(count);
    std::ranges::transform(bodies, end.begin(), [&](jolt::BodyId body) { return machine->motion(body); });
    const Pile pile = measure_pile(end);
    const std::string name = fmt::format("Jolt on {} threads", core_count());
    return {name, ms, pile.mean_height,
            fmt::format(R"({{"name": "{}", "ms": {}, "check": {}, "lowest": {}, "escaped": {}, "moving": {}}})", name,
                        ms, pile.mean_height, pile.lowest, pile.escaped, pile.moving)};
}

} // namespace ghost::cli::bench
