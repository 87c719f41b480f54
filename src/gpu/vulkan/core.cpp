#include "gpu/vulkan/core.hpp"

namespace ghost::gpu {

Core::Core(std::string_view wanted) : choice(wanted) { open(); }

void Core::open() {
    const auto device = std::make_shared<Device>(choose_adapter(choice, settings), settings);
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
}

void Core::close() {
    live.reset(); // First, since it waits for the frames that use the rest.
    end_turn();
    store.drop();
    pipelines.restart(nullptr);
}

Frames& Core::frames() const {
    if (!live || live->device->is_abandoned()) {
        throw DeviceLost("the GPU device was lost and has not been rebuilt");
    }
    return *live;
}

void Core::end_turn() {
    store.end_transients();
    declared.clear();
    first_pass = passes;
}

} // namespace ghost::gpu
