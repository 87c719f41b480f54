#include "gpu/vulkan/frames.hpp"

#include "gpu/vulkan/swapchain.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

const Label read_back_label("read back");
const Label present_label("present");

} // namespace

Label upload_label() {
    static const Label label("upload");
    return label;
}

Frames::Flight::Flight(const SharedDevice& device)
    : pool(device, vkCreateCommandPool,
           VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                   .queueFamilyIndex = device->adapter.queue_family},
           "make a command pool"),
      parameters(device, !device->settings.unified_memory), staging(device, false), stopwatch(device) {
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool.get(), .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(device->handle, &info, &commands), "make a command buffer");
}

Frames::Frames(SharedDevice opened, Slots& slots, Meter& meter)
    : device(std::move(opened)), tables(std::make_shared<Tables>(device)), trash(slots),
      transients(device, slots, trash), meter_(meter), flights_{Flight(device), Flight(device)},
      encoder_(device, *tables, meter.figures) {}

Frames::Flight& Frames::flight() {
    Flight& next = flights_[device->submitted() % 2];
    wait(next.frame);
    return next;
}

void Frames::drain() { wait(device->submitted()); }

void Frames::wait(std::uint64_t frame) {
    if (frame > finished_) {
        meter_.time_wait([&] { device->wait(frame); });
        retire(frame);
    }
}

void Frames::retire(std::uint64_t frame) {
    for (Flight& each : flights_) {
        if (each.frame != 0 && each.frame <= frame) {
            each.stopwatch.read(meter_);
            each.parameters.reset(recording.turn);
            each.staging.reset(recording.turn);
            each.frame = 0;
        }
    }
    finished_ = frame;
    trash.empty(frame);
}

void Frames::discard_timings() {
    for (Flight& each : flights_) {
        each.stopwatch.discard();
    }
}

Readback Frames::read_back(std::uint32_t resource, std::uint64_t bytes) {
    flight();
    auto block = downloads_.take(device, bytes, recording.turn, finished_);
    recording.add(read_back_label, work::Download{block.get()}, {{resource, false}});
    return Readback(std::move(block));
}

void Frames::present(std::uint32_t resource, std::shared_ptr<Swapchain> swapchain) {
    if (std::ranges::contains(swapchains_, swapchain)) {
        fail("a window can be presented to only once a frame");
    }
    recording.add(present_label, work::Present{swapchain.get()}, {{resource, false}});
    swapchains_.push_back(std::move(swapchain));
}

const Recording::Command* Frames::leave_out_starved() {
    const auto starved = [&](const Accesses::Use& use) {
        const Recording::Resource& resource = recording.resources[use.resource];
        return resource.texture == nullptr && resource.block == nullptr;
    };
    const Recording::Command* first = nullptr;
    std::vector<bool> spoiled;
    for (std::size_t pass = 0; pass < recording.commands.size(); ++pass) {
        const auto uses = recording.accesses.of(pass);
        if (std::ranges::none_of(uses, [&](auto& use) { return starved(use) || (first && spoiled[use.resource]); })) {
            continue;
        }
        Recording::Command& command = recording.commands[pass];
        command.left_out = true;
        first = first != nullptr ? first : &command;
        if (const auto* download = std::get_if<work::Download>(&command.work)) {
            download->to->left_out = true;
        }
        // A lasting image keeps its last good picture, which later passes can still use.
        spoiled.resize(recording.resources.size());
        for (const Accesses::Use& use : uses) {
            const bool lasting_image = recording.accesses.kinds[use.resource] == Accesses::lasting &&
                                       recording.resources[use.resource].texture != nullptr;
            if (use.writes && !lasting_image) {
                spoiled[use.resource] = true;
            }
        }
    }
    return first;
}

void Frames::send(Flight& flight) {
    constexpr const char* action = "record a frame";
    check(vkResetCommandPool(device->handle, flight.pool.get(), 0), action);
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(flight.commands, &begin), action);
    flight.stopwatch.start(flight.commands, count_of(recording.commands) + 1);
    if (flight.parameters.mirror(flight.commands)) {
        flight.stopwatch.lap(flight.commands, upload_label());
    }
    encoder_.encode(flight.commands, recording, schedule_, flight.stopwatch);
    check(vkEndCommandBuffer(flight.commands), action);

    waits_.clear();
    signals_.clear();
    for (const auto& swapchain : swapchains_) {
        swapchain->add_semaphores(waits_, signals_);
    }
    device->submit(flight.commands, waits_, signals_);
    flight.frame = device->submitted();
    ++meter_.figures.submits;
    for (const auto& swapchain : swapchains_) {
        meter_.time_wait([&] { swapchain->present(); });
    }
}

void Frames::submit() {
    std::optional<Label> starved;
    if (!recording.commands.empty()) {
        try {
            Flight& next = flight();
            schedule_.plan(recording.accesses);
            transients.place(recording, schedule_, *tables);
            if (const Recording::Command* first = leave_out_starved()) {
                starved = first->label;
            }
            send(next);
        } catch (const Error& error) {
            // Uploads and layout changes that were counted as done went with the frame. Only a rebuild restores them.
            device->abandon();
            throw DeviceLost(error.what());
        }
    }
    swapchains_.clear();
    transients.end_turn(recording.turn);
    recording.clear();
    trash.seal(device->submitted());

    retire(finished_ < device->submitted() ? std::min(device->completed(), device->submitted()) : finished_);
    downloads_.release_idle(recording.turn, finished_);
    for (Flight& each : flights_) {
        if (each.frame == 0) {
            each.parameters.reset(recording.turn);
            each.staging.reset(recording.turn);
        }
    }
    if (starved) {
        throw OutOfMemory("out of GPU memory for an image of the pass \"" + std::string(starved->name()) + '"');
    }
}

} // namespace ghost::gpu
