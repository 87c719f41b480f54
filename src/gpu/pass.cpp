#include "gpu/gpu.hpp"
#include "gpu/vulkan/core.hpp"
#include "gpu/vulkan/formats.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace ghost::gpu {
namespace {

const Label uniforms_kind("uniforms");

const VkPhysicalDeviceLimits& limits_of(const Core& core) { return core.frames().device->adapter.properties.limits; }

/// Notes the access, and returns the pool's entry.
auto& declare(Core& core, std::uint64_t pass, auto handle, bool writes) {
    core.declared.push_back({pass, core.store.use(core.frames(), handle, writes)});
    return core.store[handle];
}

void check_writable(Core& core, Label label, Image image) {
    if (!shaders_can_write(core.store[image].spec.format)) {
        fail("pass \"{}\" cannot write an sRGB, rgba16 or depth image", label.name());
    }
}

VkDescriptorBufferInfo stage_uniforms(Core& core, Label label, std::span<const std::byte> bytes) {
    const VkPhysicalDeviceLimits& most = limits_of(core);
    if (bytes.empty() || bytes.size() > most.maxUniformBufferRange) {
        fail("pass \"{}\" has a uniform block of {} bytes, and the GPU allows 1 to {}", label.name(), bytes.size(),
             most.maxUniformBufferRange);
    }
    Frames& frames = core.frames();
    const Ring::Room room =
        frames.flight().parameters.take(bytes.size(), frames.recording.turn, most.minUniformBufferOffsetAlignment);
    std::memcpy(room.bytes.data(), bytes.data(), bytes.size());
    core.meter.add_upload(uniforms_kind, bytes.size());
    return {room.buffer, room.offset, bytes.size()};
}

work::Bound resolve(Core& core, Label label, const Binding& binding) {
    work::Bound bound{.kind = binding.kind, .writes = binding.writes, .sampling = binding.sampling};
    if (binding.kind == Descriptor::uniforms) {
        bound.range = stage_uniforms(core, label, binding.bytes);
    } else if (binding.kind == Descriptor::buffer) {
        const Store::BufferEntry& entry = core.store[binding.buffer];
        if (entry.bytes > limits_of(core).maxStorageBufferRange) {
            fail("pass \"{}\" has a storage buffer of {} bytes, and the GPU allows {}", label.name(), entry.bytes,
                 limits_of(core).maxStorageBufferRange);
        }
        bound.range = {entry.memory().buffer, 0, entry.bytes};
        bound.resource = core.store.use(core.frames(), binding.buffer, binding.writes).resource;
    } else if (binding.kind != Descriptor::sampler) {
        if (binding.writes) {
            check_writable(core, label, binding.image);
        }
        bound.resource = core.store.use(core.frames(), binding.image, binding.writes).resource;
    }
    return bound;
}

/// Puts a dispatch or a draw together, and checks it before any of it is recorded.
class Request {
public:
    Request(Core& core, Label label, std::uint64_t pass)
        : core_(core), frames_(core.frames()), label_(label), pass_(pass) {
        if (pass < core.first_pass) {
            fail("pass \"{}\" was begun in an earlier frame", label.name());
        }
        core.uses.clear();
    }

    const Recipe& run(Pipeline pipeline, bool draws, std::span<const std::byte> constants) {
        call_.pipeline = core_.pipelines.find(pipeline);
        if (call_.pipeline == nullptr) {
            core_.meter.time_wait([&] { call_.pipeline = core_.pipelines.wait(pipeline); });
        }
        const Recipe& recipe = *call_.pipeline->recipe;
        if (recipe.draws() != draws) {
            fail("pass \"{}\" needs a pipeline for {}", label_.name(), draws ? "drawing" : "compute");
        }
        call_.constant_bytes = count_of(constants);
        std::ranges::copy(constants, call_.constants.begin());

        std::vector<work::Bound>& bindings = frames_.recording.bindings;
        call_.first_binding = count_of(bindings);
        for (const auto& [pass, bound] : core_.bound) {
            if (pass == pass_) {
                bindings.push_back(bound);
                if (bound.resource) {
                    core_.uses.push_back({*bound.resource, bound.writes});
                }
            }
        }
        if (!std::ranges::equal(bindings | std::views::drop(call_.first_binding), recipe.spec.descriptors, {},
                                &work::Bound::kind, &PipelineSpec::Place::kind)) {
            fail(R"(pass "{}" must bind what the shader "{}" declares, in order)", label_.name(), recipe.name);
        }
        return recipe;
    }

    void count_from(const Indirect& counts, std::uint64_t bytes) {
        const Store::BufferEntry& entry = core_.store[counts.buffer];
        if (counts.offset % 4 != 0 || counts.offset > entry.bytes || bytes > entry.bytes - counts.offset) {
            fail("pass \"{}\" must find its counts inside their buffer, at a multiple of 4 bytes", label_.name());
        }
        core_.uses.push_back(core_.store.use(frames_, counts.buffer, false));
        call_.counts = {entry.memory().buffer, counts.offset};
    }

    void attach(work::Draw& draw, const Attachment& attachment, std::optional<Format> format, bool writes) {
        if (!format && !attachment.image) {
            return;
        }
        const ImageSpec spec = attachment.image ? core_.store[attachment.image].spec : ImageSpec{};
        if (!spec.target || spec.format != format || attachment.face >= spec.depth ||
            (draw.targets > 0 && spec.size != draw.size)) {
            fail("pass \"{}\" must draw into targets of one size, with the formats of its pipeline", label_.name());
        }
        const Accesses::Use use = core_.store.use(frames_, attachment.image, writes);
        const auto clashes = [&](const Accesses::Use& other) {
            return other.resource == use.resource && (writes || other.writes);
        };
        if (std::ranges::any_of(core_.uses, clashes) ||
            std::ranges::any_of(core_.declared, [&](auto& each) { return each.pass == pass_ && clashes(each.use); })) {
            fail("pass \"{}\" cannot use an image while it draws into it", label_.name());
        }
        core_.uses.push_back(use);
        frames_.recording.targets.push_back({use, attachment.face, attachment.clear});
        draw.size = spec.size;
        ++draw.targets;
    }

    void record(auto work) {
        // Recording::add keeps the first mention of each resource.
        std::vector<Accesses::Use>& uses = core_.uses;
        for (auto use = uses.begin(); use != uses.end(); ++use) {
            call_.plain_uses +=
                std::ranges::contains(uses.begin(), use, use->resource, &Accesses::Use::resource) ? 0 : 1;
        }
        for (const Core::Declared& each : core_.declared) {
            if (each.pass == pass_) {
                uses.push_back(each.use);
            }
        }
        uses.append_range(frames_.recording.new_constants);
        work.call = call_;
        frames_.recording.add(label_, work, uses);
    }

private:
    Core& core_;
    Frames& frames_;
    Label label_;
    std::uint64_t pass_;
    work::Call call_;
};

} // namespace

Pass::Pass(Core& core, Label label) : core_(core), label_(label), serial_(core.passes++) {}

Pass::~Pass() {
    const auto is_mine = [&](const auto& each) { return each.pass == serial_; };
    std::erase_if(core_.declared, is_mine);
    std::erase_if(core_.bound, is_mine);
}

ReadImage Pass::read(Image image) { return ReadImage{declare(core_, serial_, image, false).slot}; }

WriteImage Pass::write(Image image) {
    check_writable(core_, label_, image);
    return WriteImage{declare(core_, serial_, image, true).slot};
}

Address Pass::read(Buffer buffer) { return declare(core_, serial_, buffer, false).memory().address; }
Address Pass::write(Buffer buffer) { return declare(core_, serial_, buffer, true).memory().address; }

void Pass::bind(std::span<const Binding> bindings) {
    for (const Binding& binding : bindings) {
        core_.bound.push_back({serial_, resolve(core_, label_, binding)});
    }
}

void Pass::dispatch_bytes(Pipeline pipeline, Groups groups, std::span<const std::byte> constants) {
    Request request(core_, label_, serial_);
    const auto& most = limits_of(core_).maxComputeWorkGroupCount;
    if (groups.x > most[0] || groups.y > most[1] || groups.z > most[2]) {
        fail("pass \"{}\" needs {}x{}x{} workgroups, and the GPU allows {}x{}x{}", label_.name(), groups.x, groups.y,
             groups.z, most[0], most[1], most[2]);
    }
    request.run(pipeline, false, constants);
    request.record(work::Dispatch{.groups = groups});
}

void Pass::dispatch_bytes(Pipeline pipeline, const Indirect& groups, std::span<const std::byte> constants) {
    Request request(core_, label_, serial_);
    request.run(pipeline, false, constants);
    request.count_from(groups, sizeof(VkDispatchIndirectCommand));
    request.record(work::Dispatch{});
}

void Pass::draw_bytes(Pipeline pipeline, const Draw& what, std::span<const std::byte> constants) {
    Request request(core_, label_, serial_);
    const Raster& raster = request.run(pipeline, true, constants).raster;
    work::Draw draw{.first_target = count_of(core_.frames().recording.targets),
                    .size = what.size,
                    .vertices = what.vertices,
                    .instances = what.instances,
                    .draws = what.draws};
    for (const auto& [attachment, color] : std::views::zip(what.colors, raster.colors)) {
        request.attach(draw, attachment, color.transform([](Raster::Color each) { return each.format; }), true);
    }
    request.attach(draw, what.depth, raster.depth != Raster::Depth::none ? std::optional(Format::d32) : std::nullopt,
                   raster.write_depth || what.depth.clear);
    const VkPhysicalDeviceLimits& most = limits_of(core_);
    if (draw.size.area() == 0 || draw.size.width > most.maxFramebufferWidth ||
        draw.size.height > most.maxFramebufferHeight) {
        fail("pass \"{}\" draws {}x{} pixels, and the GPU allows 1x1 to {}x{}", label_.name(), draw.size.width,
             draw.size.height, most.maxFramebufferWidth, most.maxFramebufferHeight);
    }
    if (what.indirect.buffer) {
        request.count_from(what.indirect, what.draws * sizeof(VkDrawIndirectCommand));
    }
    request.record(draw);
}

} // namespace ghost::gpu
