#include "cli/bench/flock_trial.hpp"

#include "cli/bench/physics_layouts.hpp"
#include "physics/gpu/solver.hpp"

#include <fmt/format.h>

namespace ghost::cli::bench {

FlockTrial::FlockTrial(std::string show, const Setup& setup)
    : offline_(show::Document::parse(std::move(show), "benchmark.json"), {.gpu = setup.gpu}, Clock::now()) {
    run_on(setup.frames + 1);
    result.report = offline_.report();
}

void FlockTrial::run_on(std::int64_t ticks) {
    offline_.run(ticks, static_cast<double>(frames_) / 60);
    frames_ += ticks;
}

std::vector<std::vector<physics::Motion>> FlockTrial::read(std::uint32_t matter) {
    using namespace physics::device;
    std::vector<std::vector<physics::Motion>> all;
    for (const Flock* flock : offline_.engine().physics().solver<Solver>().flocks) {
        if (flock->settings.traits.matter == matter) {
            std::vector<physics::Motion>& motions = all.emplace_back();
            for (const Body& body : flock->read()) {
                motions.push_back({.position = body.mass != 0 ? std::bit_cast<glm::vec3>(body.position) : glm::vec3(NAN),
                                   .velocity = std::bit_cast<glm::vec3>(body.velocity)});
            }
        }
    }
    return all;
}

ShowText on_a_floor(const Setup& setup) {
    ShowText show(setup.size, "picture");
    show.add("picture", "image.solid");
    show.add("floor", "physics.collider", fmt::format(R"("size": [{0}, 10, {0}], "position": [0, -5, 0])", floor_side));
    return show;
}

} // namespace ghost::cli::bench
