#include "physics/jolt/program/system.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <algorithm>
#include <bit>

/// Shapes, and the queries that are made of them.
namespace ghost::physics::jolt {
namespace {

JPH::Shape::ShapeResult hull_of(const Surface& surface) {
    JPH::ConvexHullShapeSettings settings;
    for (const scene::Vertex& vertex : surface.vertices) {
        settings.mPoints.emplace_back(vertex.position.x, vertex.position.y, vertex.position.z);
    }
    settings.mMaxConvexRadius = 0.01F;
    return settings.Create();
}

JPH::Shape::ShapeResult triangles_of(const Surface& surface) {
    JPH::VertexList vertices;
    for (const scene::Vertex& vertex : surface.vertices) {
        vertices.emplace_back(vertex.position.x, vertex.position.y, vertex.position.z);
    }
    JPH::IndexedTriangleList triangles;
    for (std::size_t at = 0; at < surface.indices.size(); at += 3) {
        triangles.emplace_back(surface.indices[at], surface.indices[at + 1], surface.indices[at + 2], 0);
    }
    return JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)).Create();
}

class Among final : public JPH::BodyFilter {
public:
    explicit Among(std::span<const std::uint32_t> objects) : objects_(objects) {}

    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return objects_.empty() || std::ranges::contains(objects_, std::bit_cast<Tag>(body.GetUserData()).object);
    }

private:
    std::span<const std::uint32_t> objects_;
};

/// Takes each body once.
class Finder final : public JPH::CollideShapeCollector {
public:
    explicit Finder(std::vector<Tag>& found) : found_(found) {}

    void OnBody(const JPH::Body& body) override { tag_ = std::bit_cast<Tag>(body.GetUserData()); }
    void AddHit(const JPH::CollideShapeResult& /*result*/) override {
        if (tag_) {
            found_.push_back(*tag_);
            tag_.reset();
        }
    }

private:
    std::vector<Tag>& found_;
    std::optional<Tag> tag_;
};

} // namespace

Solid System::solidify(Form form, const Surface& surface) const {
    const JPH::Shape::ShapeResult result = form == Form::hull ? hull_of(surface) : triangles_of(surface);
    if (!result.IsValid() || (form == Form::hull && !(result.Get()->GetVolume() > 1e-9F))) {
        return nullptr;
    }
    const auto held = std::make_shared<JPH::RefConst<JPH::Shape>>(result.Get());
    return {held, held->GetPtr()};
}

JPH::RefConst<JPH::Shape> System::shape_for(const Shape& shape, const void* solid) const {
    if (shape.has_mesh()) {
        const auto* whole = static_cast<const JPH::Shape*>(solid);
        return shape.size == glm::vec3(1) ? whole : new JPH::ScaledShape(whole, theirs(shape.size));
    }
    if (last_made_ == nullptr || shape != last_shape_) {
        const JPH::Vec3 half = theirs(shape.size / 2.0F);
        last_shape_ = shape;
        if (shape.form == Form::box) {
            last_made_ = new JPH::BoxShape(half, std::min(JPH::cDefaultConvexRadius, half.ReduceMin() / 10));
        } else if (shape.form == Form::plane) {
            last_made_ = new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0), nullptr, reach);
        } else if (shape.form == Form::capsule && half.GetY() > half.GetX()) {
            last_made_ = new JPH::CapsuleShape(half.GetY() - half.GetX(), half.GetX());
        } else {
            last_made_ = new JPH::SphereShape(half.GetX());
        }
    }
    return last_made_;
}

std::optional<Hit> System::cast(glm::vec3 from, glm::vec3 way, std::span<const std::uint32_t> among) const {
    const JPH::RRayCast ray(theirs(from), theirs(way));
    JPH::RayCastResult hit;
    if (!physics_.GetNarrowPhaseQueryNoLock().CastRay(ray, hit, {}, {}, Among(among))) {
        return std::nullopt;
    }
    const JPH::Body& met = body(hit.mBodyID.GetIndexAndSequenceNumber());
    return Hit{std::bit_cast<Tag>(met.GetUserData()), hit.mFraction * glm::length(way),
               ours(met.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction)))};
}

void System::overlap(const Shape& shape, const Motion& pose, std::span<const std::uint32_t> among,
                     std::vector<Tag>& found) const {
    Finder finder(found);
    physics_.GetNarrowPhaseQueryNoLock().CollideShape(
        shape_for(shape, nullptr), JPH::Vec3::sOne(),
        JPH::RMat44::sRotationTranslation(theirs(pose.rotation), theirs(pose.position)), {}, theirs(pose.position),
        finder, {}, {}, Among(among));
}

} // namespace ghost::physics::jolt
