#pragma once

#include "physics/jolt/solids.hpp"

namespace ghost::physics::jolt {

constexpr std::uint32_t most_bodies = 1 << 16; ///< Colliders included.
constexpr std::uint32_t most_contacts = 1 << 18;

/// A machine, and what those who fill it share.
struct Stage {
    Stage(const scene::Meshes& meshes, std::uint32_t threads)
        : machine(open_machine({most_bodies, most_contacts, threads})), solids(meshes, *machine) {}

    /// Takes the body, which goes once its joints have.
    void retire(BodyId& body) {
        if (body != no_body) {
            retired.push_back(std::exchange(body, no_body));
        }
    }

    std::unique_ptr<Machine> machine;
    Solids solids;
    std::vector<BodyId> retired;
    bool hurried = false;
    bool waiting = false; ///< For a solid, without which there is no tick.
    bool full = false;    ///< A body found no room.
};

} // namespace ghost::physics::jolt
