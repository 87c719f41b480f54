#pragma once

#include "gpu/figures.hpp"
#include "gpu/label.hpp"
#include "gpu/readback.hpp"
#include "gpu/resources.hpp"
#include "gpu/shader.hpp"
#include "gpu/shared.h"

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ghost::gpu {

using glsl::Address;
using glsl::ReadImage;
using glsl::WriteImage;

/// A count of workgroups.
struct Groups {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;
};

/// The workgroups that cover `size` when each covers `tile`.
inline Groups cover(Size size, Size tile) {
    return {(size.width + tile.width - 1) / tile.width, (size.height + tile.height - 1) / tile.height};
}

/// Room that the CPU fills and this frame's shaders read. It may be write-combined: write it in order, never read it.
template <typename T>
struct Staged {
    std::span<T> values;
    Address address = 0;
};

/// Where a pass finds its counts, which an earlier pass has written as Vulkan lays them out.
struct Indirect {
    Buffer buffer;
    std::uint64_t offset = 0;
};

class Pass;
struct Core;
enum class Feature : std::uint8_t; // gpu/feature.hpp
struct Binding;                    // gpu/bindings.hpp
struct Draw;                       // gpu/raster.hpp
struct PipelineSpec;               // gpu/pipeline_spec.hpp
struct Raster;                     // gpu/raster.hpp

/// The device, all that lives on it, and the frame that is being recorded. It belongs to the frame thread, except
/// where a function says otherwise. Passes take effect as if run in the order in which they were recorded.
class Gpu {
public:
    /// `choice` is "" for the best device present, "cpu", or part of a device's name.
    explicit Gpu(std::string_view choice = "");
    ~Gpu();
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    const std::string& name() const;
    /// Whether the device is a driver that runs on the CPU.
    bool is_cpu() const;
    bool has(Feature feature) const;
    /// Differs between devices, and between versions of a driver.
    std::uint64_t driver() const;
    /// Nanoseconds in a tick of the clock that shaders read.
    double tick_ns() const;

    // Images and buffers that last until they are destroyed. Contents go up a slice a frame, counted as "images" or
    // "buffers", with mip levels made from them.

    Image create_image(const ImageSpec& spec, Contents contents = {});
    Buffer create_buffer(std::uint64_t bytes, Contents contents = {});
    /// Whether the contents have gone up. Using the image sooner is correct, but sends the rest in that one frame.
    bool ready(Image image) const;
    bool ready(Buffer buffer) const;
    /// For what is `ready` and no pass ever writes: any later pass may read it undeclared, so that a scene's
    /// thousands of textures and meshes cost a frame nothing. An address lasts until the next `rebuild`.
    ReadImage constant(Image image) const;
    Address constant(Buffer buffer) const;
    /// Passes already recorded are unaffected. A handle that names nothing is ignored.
    void destroy(Image image);
    void destroy(Buffer buffer);
    /// Whether the handle names an image.
    bool exists(Image image) const;
    ImageSpec spec(Image image) const;

    // Transients hold rubbish until a pass writes them, and end at `submit`.

    /// Shares its memory with others of the same spec, outside the span from its first pass to its last.
    Image transient_image(const ImageSpec& spec);
    /// Destroy it after recording its last pass, and later ones will share its memory.
    Buffer transient_buffer(std::uint64_t bytes);

    // Compute pipelines are built in the background, and these may be called from any thread. Dispatching one that is
    // not ready is correct, but waits for it: `render` just dispatches, and a live frame asks `ready` first.

    /// The one pipeline of an embedded shader, started on the first request. Cheap enough to call for each pass.
    Pipeline pipeline(const Shader& shader);
    Pipeline pipeline(const Raster& raster);
    /// `spirv` must be valid, with a compute entry called `main`. `name` is for messages.
    Pipeline create_pipeline(std::string_view name, std::vector<std::uint32_t> spirv);
    /// For shaders that have descriptors of their own.
    Pipeline create_pipeline(std::string_view name, PipelineSpec spec);
    /// Throws Error if it could not be built. One that ran out of memory is built again when asked for a little later.
    bool ready(Pipeline pipeline) const;
    void wait_for_pipelines();
    /// On the frame thread only.
    void destroy(Pipeline pipeline);

    // The frame. A call that throws records nothing, and leaves the rest of the frame as it was.

    Pass pass(Label label);
    /// A tag of the caller's, which the passes that follow carry until the frame ends.
    void set_owner(std::uint32_t owner);

    /// Room for parameters too large for push constants, counted as an upload of this `kind`.
    template <typename T>
    Staged<T> stage(Label kind, std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        const Staged<std::byte> room = stage_bytes(kind, count * sizeof(T));
        return {{reinterpret_cast<T*>(room.values.data()), count}, room.address};
    }

    /// To transparent black.
    void clear(Label label, Image image);
    /// Sets every 32-bit word.
    void fill(Label label, Buffer buffer, std::uint32_t word = 0);
    /// Level 0, between images of one size and format.
    void copy(Label label, Image from, Image to);
    /// All of `from`, to the start of `to`.
    void copy(Label label, Buffer from, Buffer to);
    /// Level 0, tightly packed, to the start of `to`.
    void copy(Label label, Image from, Buffer to);
    /// And back.
    void copy(Label label, Buffer from, Image to);
    /// Replaces level 0 in this one frame. The bytes are copied at once, and a rebuild does not bring them back.
    void upload(Image image, std::span<const std::byte> bytes);
    /// Makes the other mip levels from level 0.
    void make_mips(Label label, Image image);

    /// Level 0 as it is at this point of the frame, tightly packed, top row first.
    Readback read_back(Image image);
    Readback read_back(Buffer buffer);
    /// For reading a large buffer a little at a time, again and again: its memory waits some seconds for the next.
    Readback read_back(Label label, Buffer buffer, std::uint64_t offset, std::uint64_t bytes);

    /// Ends the frame and sends it, if it holds anything. The next frame's first call waits while two are in flight.
    /// If a transient image finds no memory, the passes that need it are left out, the rest is sent, and then
    /// OutOfMemory is thrown, naming the first of them. It is FrameSkipped if nothing could be sent.
    void submit();
    /// Makes this frame's `submit` send each dispatch by itself and wait for it, for a frame so long that a driver
    /// would take it for a hang.
    void split();
    /// Submits, and waits until the GPU has done everything.
    void finish();

    /// Makes a new device on the same GPU, and refills every image, buffer and pipeline under its old handle.
    /// What passes had written is gone, as is the frame being recorded. If it throws, it may be called again.
    void rebuild();
    /// How many times the device has been rebuilt. Whoever keeps a drawn image draws it again when this changes.
    std::uint32_t epoch() const;

    /// Finds the pass that loses a device, slowly: each dispatch is sent by itself and waited for, after this many
    /// submits that hold none, which catch the losses that no pass causes. `nullopt` turns it off.
    void isolate(std::optional<std::uint32_t> decoys);
    /// After a loss and before the rebuild: the owner of the isolated dispatch that was running, or `no_owner`.
    std::uint32_t lost_in() const;

    /// From now on the counter is above 0 while the frame thread waits for the GPU, a pipeline or a window.
    void mark_waits(std::atomic<std::uint32_t>& counter);
    /// Marks a wait of the caller's own.
    [[nodiscard]] Waiting waiting() const;

    /// How many frames have been submitted, on all devices. One with no passes does not count.
    std::uint64_t serial() const;
    /// The latest frame that is known to have finished. It polls the device, and neither waits, allocates nor throws.
    const FrameTimes& last_frame();
    /// The same for any of the last four to have finished, since two may do so between calls. Otherwise null.
    const FrameTimes* frame_times(std::uint64_t serial);

    const Figures& figures() const;
    void reset_figures();
    /// Bytes of device memory held.
    std::uint64_t memory_bytes() const;

private:
    friend class Accelerator;
    friend class Inlet;
    friend class Window;
    Staged<std::byte> stage_bytes(Label kind, std::size_t bytes);

    std::unique_ptr<Core> core_;
};

/// One dispatch or draw. Declaring an access is the only way to get the index or address that the shader needs, so none
/// can be forgotten. They are good for this pass alone.
///
///     Pass pass = gpu.pass(blur_label);
///     pass.dispatch(gpu.pipeline(shaders::blur), cover(size, {8, 8}),
///                   BlurConstants{.source = pass.read(from), .target = pass.write(to)});
class Pass {
public:
    static constexpr std::size_t most_constant_bytes = 128;

    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass();

    ReadImage read(Image image);
    WriteImage write(Image image);
    Address read(Buffer buffer);
    /// The shader may also read it.
    Address write(Buffer buffer);

    /// Declares the accesses of a pipeline that has descriptors of its own: one for each, in order.
    void bind(std::span<const Binding> bindings);

    // Each of these records the pass. Call one, once.

    template <typename Constants>
    void dispatch(Pipeline pipeline, Groups groups, const Constants& constants) {
        dispatch_bytes(pipeline, groups, bytes_of(constants));
    }
    template <typename Constants>
    void dispatch_indirect(Pipeline pipeline, const Indirect& groups, const Constants& constants) {
        dispatch_bytes(pipeline, groups, bytes_of(constants));
    }
    template <typename Constants>
    void draw(Pipeline pipeline, const Draw& what, const Constants& constants) {
        draw_bytes(pipeline, what, bytes_of(constants));
    }

private:
    friend class Accelerator;
    friend class Gpu;
    friend class Inlet;
    Pass(Core& core, Label label);

    template <typename Constants>
    static std::span<const std::byte> bytes_of(const Constants& constants) {
        static_assert(std::is_trivially_copyable_v<Constants> && sizeof(Constants) % 4 == 0);
        static_assert(sizeof(Constants) <= most_constant_bytes, "pass the rest through Gpu::stage");
        return std::as_bytes(std::span(&constants, 1));
    }
    void dispatch_bytes(Pipeline pipeline, Groups groups, std::span<const std::byte> constants);
    void dispatch_bytes(Pipeline pipeline, const Indirect& groups, std::span<const std::byte> constants);
    void draw_bytes(Pipeline pipeline, const Draw& what, std::span<const std::byte> constants);

    Core& core_;
    Label label_;
    std::uint64_t serial_;
};

} // namespace ghost::gpu
