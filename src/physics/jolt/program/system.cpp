#include "physics/jolt/program/system.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/RegisterTypes.h>

#include <bit>

namespace ghost::physics::jolt {
namespace {

constexpr float top_speed = 2000;
constexpr float top_spin = 200;
constexpr std::uint32_t fewest_for_threads = 200; ///< Waking threads takes longer than fewer bodies do.

JPH::EAllowedDOFs allowed(Freedom freedom) {
    using enum JPH::EAllowedDOFs;
    const std::array choices{All, Plane2D, TranslationX | TranslationZ | RotationY,
                             TranslationY | TranslationZ | RotationX, TranslationX | TranslationY | TranslationZ};
    return choices[static_cast<std::size_t>(freedom)];
}

} // namespace

System::System(const Capacity& capacity)
    : capacity_(capacity), neighbors_(new Neighbors),
      // A contact takes under a kilobyte, and pages that none has reached cost nothing.
      scratch_(new JPH::TempAllocatorImpl((std::size_t{capacity.contacts} + capacity.bodies + 16384) * 1024)),
      alone_(new JPH::JobSystemSingleThreaded(JPH::cMaxPhysicsJobs)) {
    physics_.Init(capacity.bodies, 0, 2 * capacity.contacts, capacity.contacts, layers_, any_tree_, any_pair_);
    if (!capacity.stock) {
        JPH::PhysicsSettings settings;
        settings.mPenetrationSlop = 0.002F; // The 2 cm that games allow would show, and add up in a stack.
        settings.mBaumgarte = 0.5F;         // Halves the gaps in a chain, at no cost.
        physics_.SetPhysicsSettings(settings);
    }
}

System::~System() = default;

BodyId System::add(const Recipe& recipe) {
    const Traits& traits = recipe.traits;
    if (traits.role == Role::character) {
        return add_character(recipe);
    }
    JPH::RefConst<JPH::Shape> shape = shape_for(recipe.shape, recipe.solid);
    if (traits.role == Role::vehicle) { // Its weight is low down.
        shape = new JPH::OffsetCenterOfMassShape(shape, {0, -recipe.shape.size.y / 2, 0});
    }
    using enum JPH::EMotionType;
    const JPH::EMotionType type = traits.role == Role::fixed    ? Static
                                  : traits.role == Role::driven ? Kinematic
                                                                : Dynamic;
    JPH::BodyCreationSettings settings(shape, theirs(recipe.motion.position), theirs(recipe.motion.rotation), type,
                                       type == Static ? fixed_layer : moving_layer);
    settings.mUserData = std::bit_cast<std::uint64_t>(recipe.tag);
    settings.mFriction = traits.friction;
    settings.mRestitution = traits.bounce;
    settings.mLinearDamping = settings.mAngularDamping = traits.drag;
    settings.mAllowedDOFs = allowed(traits.freedom);
    settings.mAllowSleeping = traits.sleeps;
    settings.mMotionQuality = traits.continuous ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
    settings.mNumVelocityStepsOverride = traits.iterations;
    settings.mMaxLinearVelocity = top_speed;
    settings.mMaxAngularVelocity = top_spin;
    settings.mMassPropertiesOverride = {recipe.mass, JPH::Mat44::sIdentity()};
    settings.mOverrideMassProperties = type == Dynamic ? JPH::EOverrideMassProperties::CalculateInertia
                                                       : JPH::EOverrideMassProperties::MassAndInertiaProvided;
    JPH::Body* made = bodies().CreateBody(settings);
    if (made == nullptr) {
        return no_body;
    }
    if (type == Dynamic) {
        made->SetLinearVelocityClamped(theirs(recipe.motion.velocity));
        made->SetAngularVelocityClamped(theirs(recipe.motion.spin));
    }
    if (traits.role == Role::vehicle) {
        add_wheels(*made, recipe);
    }
    return added_.emplace_back(made->GetID()).GetIndexAndSequenceNumber();
}

void System::commit() {
    if (const auto count = static_cast<int>(added_.size()); count != 0) {
        bodies().AddBodiesFinalize(added_.data(), count, bodies().AddBodiesPrepare(added_.data(), count),
                                   JPH::EActivation::Activate);
        for (const JPH::BodyID id : added_) {
            if (bodies().GetMotionType(id) == JPH::EMotionType::Static) {
                wake_around(id.GetIndexAndSequenceNumber());
            }
        }
        added_.clear();
    }
}

void System::wake_around(BodyId id) {
    if (physics_.GetNumActiveBodies(JPH::EBodyType::RigidBody) != physics_.GetNumBodies()) {
        JPH::AABox bounds = body(id).GetWorldSpaceBounds();
        bounds.ExpandBy(JPH::Vec3::sReplicate(0.05F));
        bodies().ActivateBodiesInAABox(bounds, JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(moving_layer)),
                                       {});
    }
}

void System::remove(BodyId id) {
    wake_around(id);
    movers_.erase(id);
    if (const JPH::BodyID gone(id); bodies().IsAdded(gone)) { // A character takes its own with it.
        bodies().RemoveBody(gone);
        bodies().DestroyBody(gone);
    }
}

void System::place(BodyId id, const Motion& pose) {
    wake_around(id);
    bodies().SetPositionRotationAndVelocity(JPH::BodyID(id), theirs(pose.position), theirs(pose.rotation),
                                            JPH::Vec3::sZero(), JPH::Vec3::sZero());
    wake_around(id);
}

void System::steer(BodyId id, const Motion& pose, float seconds) {
    bodies().MoveKinematic(JPH::BodyID(id), theirs(pose.position), theirs(pose.rotation), seconds);
}

void System::kick(BodyId id, glm::vec3 velocity) { bodies().AddLinearVelocity(JPH::BodyID(id), theirs(velocity)); }

/// The threads are Jolt's alone, so its jobs queue behind nothing else.
JPH::JobSystem& System::jobs() {
    if (capacity_.threads < 2 || physics_.GetNumActiveBodies(JPH::EBodyType::RigidBody) < fewest_for_threads) {
        return *alone_;
    }
    if (!pool_) {
        pool_ = std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers,
                                                           static_cast<int>(capacity_.threads - 1));
    }
    return *pool_;
}

bool System::tick(float seconds, int substeps, glm::vec3 gravity, std::vector<Contact>* contacts) {
    if (theirs(gravity) != physics_.GetGravity()) {
        physics_.SetGravity(theirs(gravity));
        bodies().ActivateBodiesInAABox(JPH::AABox(JPH::Vec3::sZero(), 2 * reach), {}, {});
    }
    for (const auto& [id, mover] : movers_) {
        mover->move(seconds, *scratch_);
    }
    contacts_ = contacts;
    physics_.SetContactListener(contacts != nullptr ? this : nullptr);
    return physics_.Update(seconds, substeps, scratch_.get(), &jobs()) == JPH::EPhysicsUpdateError::None;
}

void System::OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                            JPH::ContactSettings& /*settings*/) {
    JPH::Vec3 point = JPH::Vec3::sZero();
    for (const JPH::Vec3 corner : manifold.mRelativeContactPointsOn2) {
        point += corner;
    }
    point = manifold.mBaseOffset + (point / static_cast<float>(manifold.mRelativeContactPointsOn2.size()));
    const float speed =
        std::max((first.GetPointVelocity(point) - second.GetPointVelocity(point)).Dot(manifold.mWorldSpaceNormal), 0.F);
    const auto lightness = [](const JPH::Body& one) {
        return one.IsDynamic() ? one.GetMotionProperties()->GetInverseMass() : 0;
    };
    const std::scoped_lock lock(contacts_mutex_);
    contacts_->push_back({std::bit_cast<Tag>(first.GetUserData()), std::bit_cast<Tag>(second.GetUserData()),
                          ours(point), ours(-manifold.mWorldSpaceNormal), speed,
                          speed * speed / (2 * (lightness(first) + lightness(second)))});
}

Motion System::motion(BodyId id) const {
    const JPH::Body& found = body(id);
    Motion motion{ours(found.GetPosition()), ours(found.GetRotation()), ours(found.GetLinearVelocity()),
                  ours(found.GetAngularVelocity())};
    if (const auto mover = found.IsKinematic() ? movers_.find(id) : movers_.end(); mover != movers_.end()) {
        mover->second->report(motion, std::nullopt);
    }
    return motion;
}

Motion System::wheel(BodyId vehicle, std::uint32_t wheel) const {
    Motion motion;
    movers_.find(vehicle)->second->report(motion, wheel);
    return motion;
}

} // namespace ghost::physics::jolt

ghost::physics::jolt::Machine* ghostlight_jolt_machine(const ghost::physics::jolt::Capacity* capacity) {
    static std::once_flag registered;
    std::call_once(registered, [] {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    });
    return std::make_unique<ghost::physics::jolt::System>(*capacity).release();
}
