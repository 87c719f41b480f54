#include "gpu/gpu.hpp"

#include "gpu/feature.hpp"
#include "gpu/vulkan/core.hpp"

namespace ghost::gpu {
namespace {

const Label read_back_label("read back");

Accesses::Use read(Core& core, auto handle) { return core.store.use(core.frames(), handle, false); }
Accesses::Use write(Core& core, auto handle) { return core.store.use(core.frames(), handle, true); }

auto create(Core& core, const auto& shape, Contents contents) {
    const Waiting marked(*core.meter.waits); // lavapipe makes no image while it compiles a shader.
    try {
        return core.store.create(core.frames(), shape, std::move(contents));
    } catch (const OutOfMemory&) {
        ++core.meter.figures.refusals;
        throw;
    }
}

} // namespace

Gpu::Gpu(std::string_view choice) : core_(std::make_unique<Core>(choice)) {}
Gpu::~Gpu() = default;

const std::string& Gpu::name() const { return core_->name; }
bool Gpu::is_cpu() const { return core_->is_cpu; }

bool Gpu::has(Feature feature) const {
    constexpr std::array flags{&Settings::compute_derivatives,
                               &Settings::shader_clock,
                               &Settings::atomics64,
                               &Settings::float16,
                               &Settings::float64,
                               &Settings::ray_query};
    return core_->granted.*flags[std::to_underlying(feature)];
}

Image Gpu::create_image(const ImageSpec& spec, Contents contents) { return create(*core_, spec, std::move(contents)); }

Buffer Gpu::create_buffer(std::uint64_t bytes, Contents contents) { return create(*core_, bytes, std::move(contents)); }

bool Gpu::ready(Image image) const {
    const Store::ImageEntry& entry = core_->store[image];
    return entry.filled >= entry.contents.bytes.size();
}

bool Gpu::ready(Buffer buffer) const {
    const Store::BufferEntry& entry = core_->store[buffer];
    return entry.filled >= entry.contents.bytes.size();
}

ReadImage Gpu::constant(Image image) const {
    core_->store.settle(core_->frames(), image);
    return ReadImage{core_->store[image].slot};
}

Address Gpu::constant(Buffer buffer) const {
    core_->store.settle(core_->frames(), buffer);
    return core_->store[buffer].memory().address;
}

void Gpu::destroy(Image image) { core_->store.destroy(core_->live.get(), image); }
void Gpu::destroy(Buffer buffer) { core_->store.destroy(core_->live.get(), buffer); }
bool Gpu::exists(Image image) const { return core_->store.exists(image); }
ImageSpec Gpu::spec(Image image) const { return core_->store[image].spec; }

Image Gpu::transient_image(const ImageSpec& spec) { return core_->store.transient(core_->frames(), spec); }
Buffer Gpu::transient_buffer(std::uint64_t bytes) { return core_->store.transient(core_->frames(), bytes); }

Pipeline Gpu::pipeline(const Shader& shader) { return core_->pipelines.embedded(shader); }
Pipeline Gpu::pipeline(const Raster& raster) { return core_->pipelines.embedded(raster); }

Pipeline Gpu::create_pipeline(std::string_view name, std::vector<std::uint32_t> spirv) {
    return core_->pipelines.create(std::make_shared<Recipe>(name, PipelineSpec{.compute = std::move(spirv)}, false));
}

Pipeline Gpu::create_pipeline(std::string_view name, PipelineSpec spec) {
    return core_->pipelines.create(std::make_shared<Recipe>(name, std::move(spec), true));
}

bool Gpu::ready(Pipeline pipeline) const { return core_->pipelines.find(pipeline) != nullptr; }
void Gpu::wait_for_pipelines() { core_->pipelines.wait_for_all(); }

void Gpu::destroy(Pipeline pipeline) {
    if (auto built = core_->pipelines.erase(pipeline); built && core_->live) {
        core_->live->trash.add(std::move(built));
    }
}

Pass Gpu::pass(Label label) { return {*core_, label}; }

void Gpu::set_owner(std::uint32_t owner) {
    if (core_->live) {
        core_->live->recording.owner = owner;
    }
}

Staged<std::byte> Gpu::stage_bytes(Label kind, std::size_t bytes) {
    Frames& frames = core_->frames();
    const Ring::Room room = frames.flight().parameters.take(bytes, frames.recording.turn);
    core_->meter.add_upload(kind, bytes);
    return {room.bytes, room.address};
}

void Gpu::clear(Label label, Image image) {
    core_->frames().recording.add(label, work::ClearImage{}, {write(*core_, image)});
}

void Gpu::fill(Label label, Buffer buffer, std::uint32_t word) {
    core_->frames().recording.add(label, work::FillBuffer{word}, {write(*core_, buffer)});
}

void Gpu::copy(Label label, Image from, Image to) {
    ImageSpec wanted = spec(from);
    wanted.mips = spec(to).mips;
    wanted.target = spec(to).target;
    if (from == to || wanted != spec(to)) {
        fail("pass \"{}\" must copy between two images of one size and format", label.name());
    }
    core_->frames().recording.add(label, work::CopyImage{}, {read(*core_, from), write(*core_, to)});
}

void Gpu::copy(Label label, Buffer from, Buffer to) {
    const std::uint64_t bytes = core_->store[from].bytes;
    if (from == to || bytes > core_->store[to].bytes) {
        fail("pass \"{}\" must copy to another buffer that is large enough", label.name());
    }
    core_->frames().recording.add(label, work::CopyBuffer{bytes}, {read(*core_, from), write(*core_, to)});
}

void Gpu::copy(Label label, Image from, Buffer to) {
    if (spec(from).bytes() > core_->store[to].bytes) {
        fail("pass \"{}\" must copy to a buffer that is large enough", label.name());
    }
    core_->frames().recording.add(label, work::PackImage{}, {read(*core_, from), write(*core_, to)});
}

void Gpu::copy(Label label, Buffer from, Image to) {
    if (spec(to).bytes() > core_->store[from].bytes) {
        fail("pass \"{}\" must copy from a buffer that is large enough", label.name());
    }
    core_->frames().recording.add(label, work::UnpackImage{}, {read(*core_, from), write(*core_, to)});
}

void Gpu::upload(Image image, std::span<const std::byte> bytes) { core_->store.upload(core_->frames(), image, bytes); }

void Gpu::make_mips(Label label, Image image) {
    core_->frames().recording.add(label, work::MakeMips{}, {read(*core_, image), write(*core_, image)});
}

Readback Gpu::read_back(Image image) {
    return core_->frames().read_back(read_back_label, read(*core_, image).resource, 0, spec(image).bytes());
}

Readback Gpu::read_back(Buffer buffer) {
    return core_->frames().read_back(read_back_label, read(*core_, buffer).resource, 0, core_->store[buffer].bytes);
}

Readback Gpu::read_back(Label label, Buffer buffer, std::uint64_t offset, std::uint64_t bytes) {
    if (const std::uint64_t size = core_->store[buffer].bytes; bytes == 0 || offset > size || bytes > size - offset) {
        fail("pass \"{}\" must read a part of its buffer", label.name());
    }
    return core_->frames().read_back(label, read(*core_, buffer).resource, offset, bytes, std::chrono::seconds(3));
}

void Gpu::submit() {
    Frames& frames = core_->frames();
    frames.recording.owner = no_owner;
    core_->store.upload_some(frames);
    core_->end_turn();
    const bool split = std::exchange(core_->split, false);
    const Frames::Shortage shortage = frames.submit(split ? core_->decoys.value_or(0) : core_->decoys);
    core_->store.end_uploads(!shortage.skipped);
    if (shortage.skipped) {
        throw FrameSkipped(shortage.message);
    }
    if (!shortage.message.empty()) {
        throw OutOfMemory(shortage.message);
    }
}

void Gpu::split() { core_->split = true; }

void Gpu::finish() {
    submit();
    core_->frames().drain();
}

void Gpu::rebuild() {
    const Waiting marked = waiting();
    core_->close();
    core_->open();
    ++core_->epoch;
}

std::uint32_t Gpu::epoch() const { return core_->epoch; }
std::uint64_t Gpu::driver() const { return core_->driver; }
double Gpu::tick_ns() const { return core_->tick_ns; }

void Gpu::isolate(std::optional<std::uint32_t> decoys) { core_->decoys = decoys; }
std::uint32_t Gpu::lost_in() const { return core_->live ? core_->live->running_owner() : no_owner; }

void Gpu::mark_waits(std::atomic<std::uint32_t>& counter) { core_->meter.waits = &counter; }
Waiting Gpu::waiting() const { return Waiting(*core_->meter.waits); }

std::uint64_t Gpu::serial() const { return core_->meter.serial; }

const FrameTimes& Gpu::last_frame() {
    try {
        if (core_->live && !core_->live->device->is_lost()) {
            core_->live->poll();
        }
    } catch (const DeviceLost&) { // The next call that needs the device reports it.
        return core_->meter.times_of(core_->meter.finished);
    }
    return core_->meter.times_of(core_->meter.finished);
}

const FrameTimes* Gpu::frame_times(std::uint64_t serial) {
    last_frame();
    const FrameTimes& times = core_->meter.times_of(serial);
    return times.serial == serial ? &times : nullptr;
}

const Figures& Gpu::figures() const { return core_->meter.figures; }

void Gpu::reset_figures() {
    core_->meter.reset();
    if (core_->live) {
        core_->live->discard_timings();
    }
}

std::uint64_t Gpu::memory_bytes() const { return core_->live ? core_->live->device->memory_bytes() : 0; }

} // namespace ghost::gpu
