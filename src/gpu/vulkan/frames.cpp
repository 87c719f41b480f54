#include "gpu/vulkan/frames.hpp"

#include "gpu/vulkan/swapchain.hpp"

#include <algorithm>

namespace ghost::gpu {
namespace {

constexpr const char* record_action = "record a frame";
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
      parameters(device, !device->settings.unified_memory), staging(device, false), stopwatch(device),
      descriptors(device) {
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool.get(), .commandBufferCount = 1};
    device->check(vkAllocateCommandBuffers(device->handle, &info, &commands), "make a command buffer");
}

Frames::Frames(SharedDevice opened, Slots& slots, Meter& meter)
    : device(std::move(opened)), tables(std::make_shared<Tables>(device)), trash(slots),
      transients(device, slots, trash), meter_(meter), flights_{Flight(device), Flight(device)},
      encoder_(device, *tables, meter) {}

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
    for (const std::uint64_t age : {0, 1}) { // The older first.
        if (Flight& each = flights_[(device->submitted() + age) % 2]; each.frame != 0 && each.frame <= frame) {
            FrameTimes& times = meter_.times_of(each.serial);
            times.serial = meter_.finished = each.serial;
            times.passes.clear();
            meter_.time_wait([&] { each.stopwatch.read(meter_, times); }); // Lavapipe first finishes later frames.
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

Readback Frames::read_back(Label label, std::uint32_t resource, std::uint64_t offset, std::uint64_t bytes,
                           Clock::duration kept_for) {
    flight();
    auto block = downloads_.take(device, bytes, recording.turn, finished_);
    block->kept_until = Clock::now() + kept_for;
    recording.add(label, work::Download{block.get(), offset}, {{resource, false}});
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
        Recording::Command& command = recording.commands[pass];
        if (std::ranges::none_of(uses, [&](auto& use) { return starved(use) || (first && spoiled[use.resource]); })) {
            // What would be shown may never have been drawn.
            command.left_out = first != nullptr && std::holds_alternative<work::Present>(command.work);
            continue;
        }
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

void Frames::begin(Flight& flight) {
    device->check(vkResetCommandPool(device->handle, flight.pool.get(), 0), record_action);
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    device->check(vkBeginCommandBuffer(flight.commands, &info), record_action);
}

void Frames::end(Flight& flight) {
    device->check(vkEndCommandBuffer(flight.commands), record_action);
    waits_.clear();
    signals_.clear();
    for (const auto& swapchain : swapchains_) {
        swapchain->add_semaphores(waits_, signals_);
    }
}

void Frames::cut(Flight& flight, const Recording::Command* dispatch, std::uint32_t decoys) {
    end(flight);
    meter_.time_wait([&] {
        for (std::uint32_t count = 0; dispatch != nullptr && count < decoys; ++count) {
            device->run(nullptr);
        }
        running_owner_ = dispatch != nullptr ? dispatch->owner : no_owner;
        device->run(flight.commands, waits_);
        if (dispatch != nullptr) {
            device->run(nullptr); // Some drivers tell of a loss only at the next submit.
        }
        running_owner_ = no_owner;
    });
    std::ranges::for_each(swapchains_, &Swapchain::sent);
    begin(flight);
}

void Frames::send(Flight& flight, std::optional<std::uint32_t> decoys) {
    begin(flight);
    flight.descriptors.reset();
    flight.stopwatch.start(flight.commands, (count_of(recording.commands) * (decoys ? 3 : 1)) + 1);
    if (flight.parameters.mirror(flight.commands)) {
        flight.stopwatch.lap(flight.commands, upload_label());
    }
    const auto cutter = [&](const Recording::Command* dispatch) { cut(flight, dispatch, decoys.value_or(0)); };
    try {
        encoder_.encode(flight.commands, recording, schedule_, flight.stopwatch, flight.descriptors,
                        decoys ? Encoder::Cut(std::cref(cutter)) : nullptr);
        end(flight);
        const Waiting marked(*meter_.waits); // A driver may hold it up while the GPU is being reset.
        device->submit(flight.commands, waits_, signals_);
    } catch (const OutOfMemory&) {
        encoder_.take_back();
        throw;
    }
    flight.frame = device->submitted();
    flight.serial = ++meter_.serial;
    ++meter_.figures.submits;
    for (const auto& swapchain : swapchains_) {
        swapchain->sent();
        meter_.time_wait([&] { swapchain->present(); });
    }
}

void Frames::skip(Flight& flight) {
    for (const Recording::Command& command : recording.commands) {
        if (const auto* download = std::get_if<work::Download>(&command.work)) {
            download->to->left_out = true;
        }
    }
    std::ranges::for_each(swapchains_, &Swapchain::take_back);
    flight.stopwatch.discard();
    running_owner_ = no_owner;
    meter_.time_wait([&] { device->skip(); });
}

void Frames::poll() {
    if (finished_ < device->submitted()) {
        retire(std::clamp(device->completed(), finished_, device->submitted()));
    }
}

Frames::Shortage Frames::submit(std::optional<std::uint32_t> decoys) {
    Shortage shortage;
    if (!recording.commands.empty()) {
        try {
            Flight& next = flight();
            schedule_.plan(recording.accesses);
            transients.place(recording, schedule_, *tables);
            if (const Recording::Command* first = leave_out_starved()) {
                shortage.message =
                    "out of GPU memory for an image of the pass \"" + std::string(first->label.name()) + '"';
            }
            try {
                send(next, decoys);
            } catch (const OutOfMemory& error) {
                shortage = {error.what(), true};
                skip(next);
            }
        } catch (const Error& error) {
            // What the driver has done with the frame is not known. Only a rebuild restores order.
            meter_.time_wait([&] { device->abandon(); });
            throw DeviceLost(error.what());
        }
    }
    swapchains_.clear();
    transients.end_turn(recording.turn);
    recording.clear();
    trash.seal(device->submitted());

    poll();
    trash.empty(finished_);
    downloads_.release_idle(recording.turn, finished_);
    for (Flight& each : flights_) {
        if (each.frame == 0) {
            each.parameters.reset(recording.turn);
            each.staging.reset(recording.turn);
        }
    }
    return shortage;
}

} // namespace ghost::gpu
