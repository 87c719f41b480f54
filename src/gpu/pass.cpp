#include "gpu/gpu.hpp"
#include "gpu/vulkan/core.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

/// Notes the access, and returns the pool's entry.
auto& declare(Core& core, std::uint64_t pass, auto handle, bool writes) {
    core.declared.push_back({pass, core.store.use(core.frames(), handle, writes)});
    return core.store[handle];
}

} // namespace

Pass::Pass(Core& core, Label label) : core_(core), label_(label), serial_(core.passes++) {}

Pass::~Pass() {
    std::erase_if(core_.declared, [&](const Core::Declared& each) { return each.pass == serial_; });
}

ReadImage Pass::read(Image image) { return ReadImage{declare(core_, serial_, image, false).slot}; }

WriteImage Pass::write(Image image) {
    if (!shaders_can_write(core_.store[image].spec)) {
        fail("pass \"{}\" cannot write a volume or an sRGB image", label_.name());
    }
    return WriteImage{declare(core_, serial_, image, true).slot};
}

Address Pass::read(Buffer buffer) { return declare(core_, serial_, buffer, false).memory().address; }
Address Pass::write(Buffer buffer) { return declare(core_, serial_, buffer, true).memory().address; }

void Pass::dispatch_bytes(Pipeline pipeline, Groups groups, std::span<const std::byte> constants) {
    Frames& frames = core_.frames();
    if (serial_ < core_.first_pass) {
        fail("pass \"{}\" was begun in an earlier frame", label_.name());
    }
    const auto& most = frames.device->adapter.properties.limits.maxComputeWorkGroupCount;
    if (groups.x > most[0] || groups.y > most[1] || groups.z > most[2]) {
        fail("pass \"{}\" needs {}x{}x{} workgroups, and the GPU allows {}x{}x{}", label_.name(), groups.x, groups.y,
             groups.z, most[0], most[1], most[2]);
    }
    work::Dispatch dispatch{core_.pipelines.find(pipeline), groups, count_of(constants)};
    if (dispatch.pipeline == nullptr) {
        core_.meter.time_wait([&] { dispatch.pipeline = core_.pipelines.wait(pipeline); });
    }
    std::ranges::copy(constants, dispatch.constants.begin());

    core_.uses.clear();
    for (const Core::Declared& each : core_.declared) {
        if (each.pass == serial_) {
            core_.uses.push_back(each.use);
        }
    }
    frames.recording.add(label_, dispatch, core_.uses);
}

} // namespace ghost::gpu
