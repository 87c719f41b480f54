#include "nodes/physics/troupe.hpp"

#include "graph/setback.hpp"

namespace ghost::nodes::bodies {

using jolt::Herd;

Troupe::Troupe(const Context& context) : seat(world(context), context.key), group_(world(context).scene.objects) {
    seat.herd.object = group_.handle;
    world(context).scene.objects.place(group_.handle, 1, [](std::size_t, std::span<scene::Local> locals) {
        locals[0] = local_of({}, glm::vec3(1), {1, 1, 1, 1});
    });
}

Herd& Troupe::describe(const Context& context, const jolt::Traits& traits, std::size_t elements, std::uint32_t parts,
                       std::size_t looks) {
    if (elements * parts > jolt::most_bodies) {
        fail("{} bodies are more than Jolt's limit of {}; physics.bodies takes more", elements * parts,
             jolt::most_bodies);
    }
    Herd& herd = counts(context) ? seat.herd : copy_ = seat.herd;
    herd.describe(traits, elements, parts);
    if (!std::exchange(restored_, restored_ || !context.held)) {
        herd.restore(context.states<Herd::State>(context.state_bytes->size() / sizeof(Herd::State)));
    }
    for (; looks_.size() > looks; looks_.pop_back()) {
        children_.pop_back();
    }
    while (looks_.size() < looks) {
        children_.push_back(looks_.emplace_back(world(context).scene).object());
    }
    world(context).scene.objects.set_children(group_.handle, children_);
    return herd;
}

void Troupe::show(const Context& context, In<Color> colors, const Poses& poses) {
    const Herd& herd = context.held ? copy_ : seat.herd;
    const std::span<const Herd::Member> members = herd.members;
    const float share = world(context).step().share;
    const auto pose_of = [share](const Herd::Member& one) { return physics::between(one.before, one.now, share); };
    const scenes::Derived tints(colors, [](Color color) { return scene::narrow(scenes::linear(color)); });
    for (std::size_t turn = 0; turn < looks_.size(); ++turn) {
        const auto fill = [&](std::size_t first, std::span<scene::Local> locals) {
            for (std::size_t at = first; scene::Local& local : locals) {
                const Herd::Member& member = members[(at * looks_.size()) + turn];
                local = member.life == jolt::Life::alive ? local_of(pose_of(member), member.shape.size, tints[at])
                                                         : scene::Local{};
                ++at;
            }
        };
        world(context).scene.objects.place(children_[turn], members.size() / looks_.size(), std::cref(fill));
    }
    std::ranges::copy(members, context.states<Herd::State>(members.size()).begin());
    poses.object.push(group_.handle);
    for (std::size_t index = 0; index < members.size(); index += herd.parts) {
        const physics::Motion pose = pose_of(members[index]);
        Matrix transform = glm::mat4_cast(pose.rotation);
        transform[3] = Vec4(pose.position, 1);
        poses.positions.push(pose.position);
        poses.transforms.push(transform);
        poses.velocities.push(pose.velocity);
    }
    for (const std::string& problem : {herd.problem(), seat.simulation.problem()}) {
        if (!problem.empty()) {
            throw Setback(problem);
        }
    }
}

} // namespace ghost::nodes::bodies
