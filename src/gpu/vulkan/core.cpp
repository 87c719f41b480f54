#include "gpu/vulkan/core.hpp"

#include "base/hash.hpp"
#include "gpu/vulkan/swapchain.hpp"

namespace ghost::gpu {

Core::Core(std::string_view wanted) : choice(wanted), adapter(choose_adapter(choice, settings)) {
    try {
        open();
    } catch (const Error&) { // A GPU that has just been reset may refuse once.
        open();
    }
    granted = live->device->settings;
}

void Core::open() {
    // Using the old instance is quicker, but a reset may have taken its physical device too.
    const std::optional<Adapter> last = std::exchange(adapter, {});
    const auto device = std::make_shared<Device>(last ? *last : choose_adapter(choice, settings), settings);
    if (!name.empty()) {
        device->run(nullptr); // A GPU that is still being reset may give out devices that take no work.
    }
    live = std::make_unique<Frames>(device, slots, meter);
    try {
        pipelines.restart(std::make_shared<Compiler>(device, live->tables));
        store.replay(*live);
    } catch (...) {
        close();
        throw;
    }
    name = device->adapter.name;
    is_cpu = device->adapter.is_cpu();
    adapter = device->adapter;
    driver = hash(std::as_bytes(std::span(adapter->properties.pipelineCacheUUID)),
                  hash(name, adapter->properties.driverVersion));
    tick_ns = adapter->properties.limits.timestampPeriod;
    choice = is_cpu ? "cpu" : name; // A GPU that is away for a moment must not be replaced by a slower one.
}

void Core::close() {
    live.reset(); // First, since it waits for the frames that use the rest.
    for (const auto& each : swapchains) {
        if (const auto swapchain = each.lock()) {
            swapchain->detach();
        }
    }
    end_turn();
    store.drop();
    pipelines.restart(nullptr);
}

Frames& Core::frames() const {
    if (live && !live->device->is_lost()) {
        return *live;
    }
    if (live) { // Other threads may be waiting for the frame that will now never be sent.
        const Waiting marked(*meter.waits);
        live->device->abandon();
    }
    throw DeviceLost("the GPU device was lost");
}

void Core::end_turn() {
    store.end_transients();
    declared.clear();
    bound.clear();
    first_pass = passes;
}

} // namespace ghost::gpu
