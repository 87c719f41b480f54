#include "gpu/gpu.hpp"

#include "gpu/vulkan/core.hpp"

namespace ghost::gpu {
namespace {

Accesses::Use read(Core& core, auto handle) { return core.store.use(core.frames(), handle, false); }
Accesses::Use write(Core& core, auto handle) { return core.store.use(core.frames(), handle, true); }

} // namespace

Gpu::Gpu(std::string_view choice) : core_(std::make_unique<Core>(choice)) {}
Gpu::~Gpu() = default;

const std::string& Gpu::name() const { return core_->name; }
bool Gpu::is_cpu() const { return core_->is_cpu; }

Image Gpu::create_image(const ImageSpec& spec, Contents contents) {
    return core_->store.create(core_->frames(), spec, std::move(contents));
}

Buffer Gpu::create_buffer(std::uint64_t bytes, Contents contents) {
    return core_->store.create(core_->frames(), bytes, std::move(contents));
}

bool Gpu::ready(Image image) const {
    const Store::ImageEntry& entry = core_->store[image];
    return entry.filled >= entry.contents.bytes.size();
}

void Gpu::destroy(Image image) { core_->store.destroy(core_->live.get(), image); }
void Gpu::destroy(Buffer buffer) { core_->store.destroy(core_->live.get(), buffer); }
bool Gpu::exists(Image image) const { return core_->store.exists(image); }
ImageSpec Gpu::spec(Image image) const { return core_->store[image].spec; }

Image Gpu::transient_image(const ImageSpec& spec) { return core_->store.transient(core_->frames(), spec); }
Buffer Gpu::transient_buffer(std::uint64_t bytes) { return core_->store.transient(core_->frames(), bytes); }

Pipeline Gpu::pipeline(const Shader& shader) { return core_->pipelines.embedded(shader); }

Pipeline Gpu::create_pipeline(std::string_view name, std::vector<std::uint32_t> spirv) {
    return core_->pipelines.create(name, std::move(spirv));
}

bool Gpu::ready(Pipeline pipeline) const { return core_->pipelines.find(pipeline) != nullptr; }
void Gpu::wait_for_pipelines() { core_->pipelines.wait_for_all(); }

void Gpu::destroy(Pipeline pipeline) {
    if (auto built = core_->pipelines.erase(pipeline); built && core_->live) {
        core_->live->trash.add(std::move(built));
    }
}

Pass Gpu::pass(Label label) { return {*core_, label}; }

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

void Gpu::make_mips(Label label, Image image) {
    core_->frames().recording.add(label, work::MakeMips{}, {read(*core_, image), write(*core_, image)});
}

Readback Gpu::read_back(Image image) {
    return core_->frames().read_back(read(*core_, image).resource, spec(image).bytes());
}

Readback Gpu::read_back(Buffer buffer) {
    return core_->frames().read_back(read(*core_, buffer).resource, core_->store[buffer].bytes);
}

void Gpu::submit() {
    Frames& frames = core_->frames();
    core_->store.upload_some(frames);
    core_->end_turn();
    frames.submit();
}

void Gpu::finish() {
    submit();
    core_->frames().drain();
}

void Gpu::rebuild() {
    core_->close();
    core_->open();
    ++core_->epoch;
}

std::uint32_t Gpu::epoch() const { return core_->epoch; }
const Figures& Gpu::figures() const { return core_->meter.figures; }

void Gpu::reset_figures() {
    core_->meter.reset();
    if (core_->live) {
        core_->live->discard_timings();
    }
}

std::uint64_t Gpu::memory_bytes() const { return core_->live ? core_->live->device->memory_bytes() : 0; }

} // namespace ghost::gpu
