#include "physics/jolt/program/system.hpp"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include <bit>

namespace ghost::physics::jolt {
namespace {

class Character final : public Mover {
public:
    Character(JPH::PhysicsSystem& physics, const JPH::CharacterVirtualSettings& settings, const Recipe& recipe)
        : physics_(physics), character_(new JPH::CharacterVirtual(&settings, theirs(recipe.motion.position),
                                                                  theirs(recipe.motion.rotation),
                                                                  std::bit_cast<std::uint64_t>(recipe.tag), &physics)) {
        character_->SetLinearVelocity(theirs(recipe.motion.velocity));
        walking_.mWalkStairsStepUp = {0, recipe.traits.step, 0};
        walking_.mStickToFloorStepDown = {0, -recipe.traits.step, 0};
    }

    BodyId id() const { return character_->GetInnerBodyID().GetIndexAndSequenceNumber(); }

    void move(float seconds, JPH::TempAllocator& scratch) override {
        const JPH::Vec3 gravity(0, physics_.GetGravity().GetY(), 0);
        const JPH::Vec3 walk(controls.x, 0, controls.z);
        character_->UpdateGroundVelocity();
        const JPH::Vec3 ground = character_->GetGroundVelocity();
        const float rise = character_->GetLinearVelocity().GetY();
        const bool stands =
            character_->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround && rise - ground.GetY() < 0.1F;
        character_->SetLinearVelocity(walk + (gravity * seconds) +
                                      (stands ? ground + JPH::Vec3(0, controls.y, 0) : JPH::Vec3(0, rise, 0)));
        if (!walk.IsNearZero()) {
            character_->SetRotation(JPH::Quat::sRotation(JPH::Vec3::sAxisY(), JPH::ATan2(controls.x, controls.z)));
        }
        character_->ExtendedUpdate(seconds, gravity, walking_, {}, {}, {}, {}, scratch);
    }

    void report(Motion& motion, std::optional<std::uint32_t> /*wheel*/) const override {
        motion = {ours(character_->GetPosition()), ours(character_->GetRotation()),
                  ours(character_->GetLinearVelocity())};
    }

private:
    JPH::PhysicsSystem& physics_;
    JPH::Ref<JPH::CharacterVirtual> character_;
    JPH::CharacterVirtual::ExtendedUpdateSettings walking_;
};

class Vehicle final : public Mover {
public:
    Vehicle(JPH::PhysicsSystem& physics, JPH::Body& chassis, const JPH::VehicleConstraintSettings& settings)
        : physics_(physics), constraint_(new JPH::VehicleConstraint(chassis, settings)) {
        constraint_->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterRay(moving_layer));
        for (JPH::Wheel* wheel : constraint_->GetWheels()) {
            wheel->SetAngularVelocity(chassis.GetLinearVelocity().Dot(chassis.GetRotation().RotateAxisZ()) /
                                      wheel->GetSettings()->mRadius);
        }
        physics.AddConstraint(constraint_);
        physics.AddStepListener(constraint_);
    }
    ~Vehicle() override {
        physics_.RemoveStepListener(constraint_);
        physics_.RemoveConstraint(constraint_);
    }
    Vehicle(const Vehicle&) = delete;
    Vehicle& operator=(const Vehicle&) = delete;

    void move(float /*seconds*/, JPH::TempAllocator& /*scratch*/) override {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast): Jolt has no RTTI
        static_cast<JPH::WheeledVehicleController*>(constraint_->GetController())
            ->SetDriverInput(controls.x, controls.y, controls.z, 0);
        if (const JPH::Body& chassis = *constraint_->GetVehicleBody();
            std::exchange(last_controls_, controls) != controls || (controls.x != 0 && !chassis.IsActive())) {
            physics_.GetBodyInterfaceNoLock().ActivateBody(chassis.GetID());
        }
    }

    void report(Motion& motion, std::optional<std::uint32_t> wheel) const override {
        const JPH::RMat44 pose =
            constraint_->GetWheelWorldTransform(wheel.value_or(0), JPH::Vec3::sAxisY(), JPH::Vec3::sAxisX());
        motion = {ours(pose.GetTranslation()), ours(pose.GetQuaternion())};
    }

private:
    JPH::PhysicsSystem& physics_;
    JPH::Ref<JPH::VehicleConstraint> constraint_;
    glm::vec3 last_controls_{0};
};

} // namespace

BodyId System::add_character(const Recipe& recipe) {
    if (physics_.GetNumBodies() == physics_.GetMaxBodies()) {
        return no_body;
    }
    const glm::vec3 size = recipe.shape.size;
    JPH::CharacterVirtualSettings settings;
    settings.mShape = shape_for(recipe.shape, nullptr);
    settings.mMass = recipe.mass;
    settings.mMaxStrength = recipe.mass * 10;
    settings.mSupportingVolume = {JPH::Vec3::sAxisY(), (size.y - size.x) / 2}; // The round end below.
    // This is what bodies, rays and other characters meet. It is smaller, so as not to touch what the character does.
    settings.mInnerBodyShape = shape_for({Form::capsule, size * 0.9F}, nullptr);
    settings.mInnerBodyLayer = moving_layer;
    auto character = std::make_unique<Character>(physics_, settings, recipe);
    const BodyId id = character->id();
    movers_[id] = std::move(character);
    return id;
}

void System::add_wheels(JPH::Body& chassis, const Recipe& recipe) {
    const float radius = recipe.traits.wheel_radius;
    const float heft = recipe.mass / 1500; // Jolt's defaults are for a car of this mass.
    JPH::VehicleConstraintSettings settings;
    for (std::uint32_t at = 0; at < wheel_count; ++at) {
        const JPH::Ref wheel = new JPH::WheelSettingsWV;
        wheel->mPosition = theirs(wheel_mount(recipe.shape.size, at));
        wheel->mRadius = radius;
        wheel->mWidth = radius * 0.6F;
        wheel->mSuspensionMinLength = radius * 0.2F;
        wheel->mSuspensionMaxLength = radius;
        wheel->mInertia *= heft;
        wheel->mMaxBrakeTorque *= heft;
        wheel->mMaxSteerAngle = at < 2 ? JPH::DegreesToRadians(30) : 0;
        settings.mWheels.emplace_back(wheel.GetPtr());
    }
    const JPH::Ref drive = new JPH::WheeledVehicleControllerSettings;
    drive->mEngine.mMaxTorque = recipe.traits.torque;
    drive->mDifferentials.resize(1);
    drive->mDifferentials[0].mLeftWheel = 0;
    drive->mDifferentials[0].mRightWheel = 1;
    settings.mController = drive.GetPtr();
    settings.mNumVelocityStepsOverride = recipe.traits.iterations;
    movers_[chassis.GetID().GetIndexAndSequenceNumber()] = std::make_unique<Vehicle>(physics_, chassis, settings);
}

} // namespace ghost::physics::jolt
