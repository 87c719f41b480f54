#pragma once

#include "physics/jolt/program/convert.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <map>
#include <mutex>
#include <unordered_set>

namespace ghost::physics::jolt {

constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;

/// Each layer has a tree of its own, and fixed bodies do not meet one another.
class Layers final : public JPH::BroadPhaseLayerInterface {
public:
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
    }
};

/// Keeps bodies that share a joint from colliding. A body's group is its id.
class Neighbors final : public JPH::GroupFilter {
public:
    static std::uint64_t pair(BodyId a, BodyId b) { return (std::uint64_t{std::min(a, b)} << 32) | std::max(a, b); }
    bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
        return !pairs.contains(pair(a.GetGroupID(), b.GetGroupID()));
    }

    std::unordered_multiset<std::uint64_t> pairs;
};

/// A vehicle or a character.
class Mover {
public:
    virtual ~Mover() = default;
    /// Before each tick.
    virtual void move(float seconds, JPH::TempAllocator& scratch) = 0;
    /// Corrects what its body says, or makes it a wheel's.
    virtual void report(Motion& motion, std::optional<std::uint32_t> wheel) const = 0;

    glm::vec3 controls{0};
};

class System final : public Machine, private JPH::ContactListener {
public:
    explicit System(const Capacity& capacity);
    ~System() override;

    Solid solidify(Form form, const Surface& surface) const override;
    BodyId add(const Recipe& recipe) override;
    void commit() override;
    void remove(BodyId id) override;
    std::unique_ptr<Joint> join(const JointRecipe& recipe) override;
    void place(BodyId id, const Motion& pose) override;
    void steer(BodyId id, const Motion& pose, float seconds) override;
    void kick(BodyId id, glm::vec3 velocity) override;
    void control(BodyId id, glm::vec3 controls) override { movers_.find(id)->second->controls = controls; }
    bool tick(float seconds, int substeps, glm::vec3 gravity, std::vector<Contact>* contacts) override;
    bool is_awake() const override { return physics_.GetNumActiveBodies(JPH::EBodyType::RigidBody) != 0; }
    Motion motion(BodyId id) const override;
    Motion wheel(BodyId vehicle, std::uint32_t wheel) const override;
    std::optional<Hit> cast(glm::vec3 from, glm::vec3 way, std::span<const std::uint32_t> among) const override;
    void overlap(const Shape& shape, const Motion& pose, std::span<const std::uint32_t> among,
                 std::vector<Tag>& found) const override;

private:
    void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& settings) override;

    JPH::Body& body(BodyId id) const { return *physics_.GetBodyLockInterfaceNoLock().TryGetBody(JPH::BodyID(id)); }
    JPH::BodyInterface& bodies() { return physics_.GetBodyInterfaceNoLock(); }
    void wake_around(BodyId id);
    JPH::JobSystem& jobs();
    JPH::RefConst<JPH::Shape> shape_for(const Shape& shape, const void* solid) const;
    BodyId add_character(const Recipe& recipe);
    void add_wheels(JPH::Body& chassis, const Recipe& recipe);

    Capacity capacity_;
    Layers layers_;
    JPH::ObjectVsBroadPhaseLayerFilter any_tree_;
    JPH::ObjectLayerPairFilter any_pair_;
    JPH::Ref<Neighbors> neighbors_;
    std::unique_ptr<JPH::TempAllocator> scratch_;
    std::unique_ptr<JPH::JobSystem> alone_;
    std::unique_ptr<JPH::JobSystem> pool_;
    JPH::PhysicsSystem physics_;
    std::map<BodyId, std::unique_ptr<Mover>> movers_;
    std::vector<JPH::BodyID> added_;
    mutable Shape last_shape_; ///< Neighbours in a spread mostly have the same.
    mutable JPH::RefConst<JPH::Shape> last_made_;
    std::mutex contacts_mutex_;
    std::vector<Contact>* contacts_ = nullptr;
};

} // namespace ghost::physics::jolt
