#pragma once

#include "physics/shape.hpp"
#include "physics/surface.hpp"

#include <optional>
#include <vector>

/// What libghostlight-jolt.so offers, in plain types. Nothing here throws, and all that it is given must be in range.
namespace ghost::physics::jolt {

using BodyId = std::uint32_t;
constexpr BodyId no_body = UINT32_MAX;
constexpr int most_substeps = 8; ///< Of a tick. Jolt has room for the jobs of no more.

/// The hull or the triangles of a mesh, ready to collide with.
using Solid = std::shared_ptr<const void>;

/// Says whose a body is.
struct Tag {
    std::uint32_t object; ///< The number of its node's.
    std::uint32_t index;

    auto operator<=>(const Tag&) const = default;
};

enum class Role : std::uint8_t { fixed, driven, free, vehicle, character };
enum class Freedom : std::uint8_t { all, xy, xz, yz, upright };

/// What a node's bodies have in common.
struct Traits {
    Role role = Role::free;
    Freedom freedom = Freedom::all;
    float friction = 0.5F;
    float bounce = 0;
    float drag = 0.05F; ///< The share of its speed and spin that it loses in a second.
    bool continuous = false;
    bool sleeps = true;
    std::uint32_t iterations = 10; ///< Of the velocity solver, for all that it touches.
    float torque = 0;              ///< Of a vehicle's engine, in newton metres.
    float wheel_radius = 0;
    float step = 0; ///< The highest that a character climbs.

    bool operator==(const Traits&) const = default;
};

struct Recipe {
    Traits traits;
    Shape shape;
    const void* solid; ///< If the shape has a mesh.
    Motion motion;
    float mass;
    Tag tag;
};

constexpr std::uint32_t wheel_count = 4;

/// The top of a wheel's suspension, on a vehicle that faces +z. The first two steer.
inline glm::vec3 wheel_mount(glm::vec3 size, std::uint32_t wheel) {
    return size * glm::vec3(wheel % 2 == 0 ? 0.5F : -0.5F, -0.25F, wheel < 2 ? 0.33F : -0.33F);
}

enum class Link : std::uint8_t { fixed, ball, hinge, slider, rope, spring };
enum class Motor : std::uint8_t { off, speed, position };

struct JointRecipe {
    Link link = Link::ball;
    BodyId body = no_body;
    BodyId to = no_body; ///< Or the world.
    Motion frame;        ///< On each of them. Its x is the axis.
    Motion to_frame;
    float low = 0; ///< Radians or metres. There are no limits unless this is the lower.
    float high = 0;
    float stiffness = 0; ///< Hertz, of a spring and of a motor that holds a position.
    std::uint32_t iterations = 0;

    bool operator==(const JointRecipe&) const = default;
};

/// It must go before its bodies do.
class Joint {
public:
    virtual ~Joint() = default;
    virtual void drive(Motor motor, float target, float strength) = 0;
};

/// Two bodies that have begun to touch.
struct Contact {
    Tag first;
    Tag second;
    glm::vec3 position;
    glm::vec3 normal; ///< Out of the second.
    float speed;      ///< At which they closed.
    float energy;     ///< Joules of that.
};

struct Hit {
    Tag tag;
    float distance;
    glm::vec3 normal;
};

struct Capacity {
    std::uint32_t bodies;
    std::uint32_t contacts;
    std::uint32_t threads; ///< The caller's included.
    bool stock = false;    ///< Keeps all of Jolt's own settings, as a peer should.
};

class Machine {
public:
    virtual ~Machine() = default;

    /// For any thread. Null if the mesh has nothing to collide with.
    virtual Solid solidify(Form form, const Surface& surface) const = 0;

    /// Gives `no_body` if there is no room. Call `commit` after adding some, before anything but `join`.
    virtual BodyId add(const Recipe& recipe) = 0;
    virtual void commit() = 0;
    virtual void remove(BodyId body) = 0;
    virtual std::unique_ptr<Joint> join(const JointRecipe& recipe) = 0;

    /// Puts it there, at rest.
    virtual void place(BodyId body, const Motion& pose) = 0;
    /// Has a driven body get there in the next tick.
    virtual void steer(BodyId body, const Motion& pose, float seconds) = 0;
    /// Adds to its velocity.
    virtual void kick(BodyId body, glm::vec3 velocity) = 0;
    /// A vehicle's throttle, steering and brake; or a character's velocity, whose y is that of a jump.
    virtual void control(BodyId body, glm::vec3 controls) = 0;

    /// Adds to `contacts`, in no order, unless that is null. Returns false if some found no room.
    virtual bool tick(float seconds, int substeps, glm::vec3 gravity, std::vector<Contact>* contacts) = 0;
    virtual bool is_awake() const = 0;
    /// The velocity is that of its centre of mass.
    virtual Motion motion(BodyId body) const = 0;
    /// Its y is the axle.
    virtual Motion wheel(BodyId vehicle, std::uint32_t wheel) const = 0;

    /// These two see only the bodies of the objects `among`, if there are any.
    virtual std::optional<Hit> cast(glm::vec3 from, glm::vec3 way, std::span<const std::uint32_t> among) const = 0;
    virtual void overlap(const Shape& shape, const Motion& pose, std::span<const std::uint32_t> among,
                         std::vector<Tag>& found) const = 0;
};

/// Loads the module, which needs AVX2. Throws Error if it cannot.
std::unique_ptr<Machine> open_machine(const Capacity& capacity);

} // namespace ghost::physics::jolt

/// The caller owns the result.
extern "C" [[gnu::visibility("default")]] ghost::physics::jolt::Machine*
ghostlight_jolt_machine(const ghost::physics::jolt::Capacity* capacity);
