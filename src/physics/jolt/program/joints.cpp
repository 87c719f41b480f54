#include "physics/jolt/program/system.hpp"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include <algorithm>

namespace ghost::physics::jolt {
namespace {

/// A joint's frame, from a body's centre of mass.
struct End {
    End(const JPH::Body& body, const Motion& frame)
        : point(theirs(frame.position) - body.GetShape()->GetCenterOfMass()),
          axis(theirs(frame.rotation).RotateAxisX()), normal(theirs(frame.rotation).RotateAxisY()) {}

    JPH::Vec3 point;
    JPH::Vec3 axis;
    JPH::Vec3 normal;
};

template <typename Settings>
Settings pinned(const End& first, const End& second) {
    Settings settings;
    settings.mSpace = JPH::EConstraintSpace::LocalToBodyCOM;
    if constexpr (requires { settings.mPoint1; }) {
        settings.mPoint1 = first.point;
        settings.mPoint2 = second.point;
    } else {
        settings.mPosition1 = first.point;
        settings.mPosition2 = second.point;
    }
    return settings;
}

/// Those of a hinge or a slider, which must have the start between them.
void set_limits(auto& settings, const JointRecipe& recipe, const End& first, const End& second, float most) {
    settings.mNormalAxis1 = first.normal;
    settings.mNormalAxis2 = second.normal;
    settings.mMotorSettings.mSpringSettings.mFrequency = recipe.stiffness;
    if (recipe.low < recipe.high) {
        settings.mLimitsMin = std::clamp(recipe.low, -most, 0.0F);
        settings.mLimitsMax = std::clamp(recipe.high, 0.0F, most);
    }
}

JPH::TwoBodyConstraint* constrain(const JointRecipe& recipe, JPH::Body& to, JPH::Body& body) {
    const End first(to, recipe.to_frame);
    const End second(body, recipe.frame);
    switch (recipe.link) {
    case Link::fixed: {
        auto settings = pinned<JPH::FixedConstraintSettings>(first, second);
        std::tie(settings.mAxisX1, settings.mAxisY1) = std::pair(first.axis, first.normal);
        std::tie(settings.mAxisX2, settings.mAxisY2) = std::pair(second.axis, second.normal);
        return settings.Create(to, body);
    }
    case Link::ball: {
        if (recipe.low >= recipe.high) {
            return pinned<JPH::PointConstraintSettings>(first, second).Create(to, body);
        }
        auto settings = pinned<JPH::SwingTwistConstraintSettings>(first, second);
        std::tie(settings.mTwistAxis1, settings.mPlaneAxis1) = std::pair(first.axis, first.normal);
        std::tie(settings.mTwistAxis2, settings.mPlaneAxis2) = std::pair(second.axis, second.normal);
        settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = std::clamp(recipe.high, 0.0F, JPH::JPH_PI);
        settings.mTwistMaxAngle = std::min(std::abs(recipe.low), JPH::JPH_PI);
        settings.mTwistMinAngle = -settings.mTwistMaxAngle;
        return settings.Create(to, body);
    }
    case Link::hinge: {
        auto settings = pinned<JPH::HingeConstraintSettings>(first, second);
        std::tie(settings.mHingeAxis1, settings.mHingeAxis2) = std::pair(first.axis, second.axis);
        set_limits(settings, recipe, first, second, JPH::JPH_PI);
        return settings.Create(to, body);
    }
    case Link::slider: {
        auto settings = pinned<JPH::SliderConstraintSettings>(first, second);
        std::tie(settings.mSliderAxis1, settings.mSliderAxis2) = std::pair(first.axis, second.axis);
        set_limits(settings, recipe, first, second, reach);
        return settings.Create(to, body);
    }
    default: {
        auto settings = pinned<JPH::DistanceConstraintSettings>(first, second);
        settings.mMinDistance = recipe.link == Link::spring ? recipe.high : 0;
        settings.mMaxDistance = recipe.high;
        settings.mLimitsSpringSettings = {JPH::ESpringMode::FrequencyAndDamping,
                                          recipe.link == Link::spring ? recipe.stiffness : 0, 0.1F};
        return settings.Create(to, body);
    }
    }
}

class Constraint final : public Joint {
public:
    Constraint(JPH::PhysicsSystem& physics, Neighbors& neighbors, const JointRecipe& recipe,
               JPH::TwoBodyConstraint* made)
        : physics_(physics), neighbors_(neighbors), link_(recipe.link), pair_(Neighbors::pair(recipe.body, recipe.to)),
          constraint_(made) {
        made->SetNumVelocityStepsOverride(recipe.iterations);
        made->SetNumPositionStepsOverride(std::max(recipe.iterations * 3 / 4, 2U));
        physics.AddConstraint(made);
        if (is_close()) {
            neighbors.pairs.insert(pair_);
        }
        wake();
    }
    ~Constraint() override {
        wake();
        physics_.RemoveConstraint(constraint_);
        if (is_close()) {
            neighbors_.pairs.extract(pair_);
        }
    }
    Constraint(const Constraint&) = delete;
    Constraint& operator=(const Constraint&) = delete;

    void drive(Motor motor, float target, float strength) override {
        const auto state = static_cast<JPH::EMotorState>(motor);
        // NOLINTBEGIN(cppcoreguidelines-pro-type-static-cast-downcast): Jolt has no RTTI
        if (link_ == Link::hinge) {
            auto& hinge = static_cast<JPH::HingeConstraint&>(*constraint_);
            hinge.GetMotorSettings().SetTorqueLimit(strength);
            hinge.SetMotorState(state);
            hinge.SetTargetAngularVelocity(target);
            hinge.SetTargetAngle(std::remainder(target, 2 * JPH::JPH_PI));
        } else if (link_ == Link::slider) {
            auto& slider = static_cast<JPH::SliderConstraint&>(*constraint_);
            slider.GetMotorSettings().SetForceLimit(strength);
            slider.SetMotorState(state);
            slider.SetTargetVelocity(target);
            slider.SetTargetPosition(target);
        }
        // NOLINTEND(cppcoreguidelines-pro-type-static-cast-downcast)
        wake();
    }

private:
    bool is_close() const { return link_ != Link::rope && link_ != Link::spring; }

    void wake() {
        for (const JPH::Body* body : {constraint_->GetBody1(), constraint_->GetBody2()}) {
            if (body->IsInBroadPhase()) {
                physics_.GetBodyInterfaceNoLock().ActivateBody(body->GetID());
            }
        }
    }

    JPH::PhysicsSystem& physics_;
    Neighbors& neighbors_;
    Link link_;
    std::uint64_t pair_;
    JPH::Ref<JPH::TwoBodyConstraint> constraint_;
};

} // namespace

std::unique_ptr<Joint> System::join(const JointRecipe& recipe) {
    if (recipe.to != no_body) {
        for (const BodyId id : {recipe.body, recipe.to}) {
            body(id).SetCollisionGroup({neighbors_, id, 0});
        }
    }
    JPH::Body& to = recipe.to != no_body ? body(recipe.to) : JPH::Body::sFixedToWorld;
    return std::make_unique<Constraint>(physics_, *neighbors_, recipe, constrain(recipe, to, body(recipe.body)));
}

} // namespace ghost::physics::jolt
