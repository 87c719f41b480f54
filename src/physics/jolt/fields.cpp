#include "physics/jolt/fields.hpp"

#include "scene/objects.hpp"

#include <glm/trigonometric.hpp>

#include <bit>
#include <numbers>

namespace ghost::physics::jolt {
namespace {

constexpr std::size_t most_visits = 4096;

glm::vec3 unit(glm::vec3 v) { return glm::dot(v, v) > 1e-20F ? glm::normalize(v) : glm::vec3(0); }

glm::vec3 turbulence(glm::vec3 point, float time) {
    const glm::mat3 turn(0, 0.8F, 0.6F, -0.8F, 0.36F, -0.48F, -0.6F, -0.48F, 0.64F);
    glm::mat3 frame = turn;
    glm::vec3 sum(0);
    for (const float octave : {0.0F, 1.0F, 2.0F}) {
        const glm::vec3 p = (frame * point * std::exp2(octave * 0.9F)) + (octave * 1.7F);
        sum += (glm::sin(glm::vec3(p.y, p.z, p.x) + (time * (octave + 1))) +
                glm::cos((glm::vec3(p.z, p.x, p.y) * 1.3F) - time)) *
               frame * std::exp2(-1 - octave);
        frame = turn * frame;
    }
    return sum;
}

} // namespace

void Fields::add(const scene::Objects& objects, scene::ObjectHandle handle, const glm::mat4& parent) {
    const scene::Objects::Object* object = objects.find(handle);
    if (object == nullptr || (objects.table.records[handle.index].flags & scene::is_shape) != 0) {
        return;
    }
    const scene::ObjectRecord& record = objects.table.records[handle.index];
    for (const scene::Local& local : std::span(objects.locals.records).subspan(record.first_local, record.count)) {
        if (++visits_ > most_visits) {
            fail("its forces are more than {} fields and groups", most_visits);
        }
        const glm::mat4 placed = parent * glm::mat4(glm::transpose(std::bit_cast<glm::mat3x4>(local.transform)));
        if ((record.flags & scene::is_light) != 0 && record.mesh >= scene::wind_force) {
            const auto [range, size, pace, strength] = local.traits;
            fields_.emplace_back(record.mesh, placed[3], unit(-placed[2]), range, size, pace, strength);
        }
        for (const scene::ObjectHandle child : object->children) {
            add(objects, child, placed);
        }
    }
}

void Fields::gather(const scene::Objects& objects, std::span<const scene::ObjectHandle> roots) {
    fields_.clear();
    visits_ = 0;
    for (const scene::ObjectHandle root : roots) {
        add(objects, root, glm::mat4(1));
    }
}

glm::vec3 Fields::push(glm::vec3 position, double seconds) const {
    constexpr float pi = std::numbers::pi_v<float>;
    glm::vec3 sum(0);
    for (const Field& field : fields_) {
        const glm::vec3 offset = field.position - position;
        if (const float out = glm::dot(offset, offset) / (field.range * field.range); out < 1) {
            const auto phase = static_cast<float>(glm::fract(seconds * field.pace));
            const glm::vec3 way = field.kind == scene::wind_force         ? field.direction
                                  : field.kind == scene::attracting_force ? unit(offset)
                                  : field.kind == scene::vortex_force
                                      ? unit(glm::cross(offset, field.direction))
                                      : turbulence(offset * (pi / field.size), 2 * pi * phase);
            sum += way * (field.strength * (1 - (out * out)));
        }
    }
    return sum;
}

} // namespace ghost::physics::jolt
