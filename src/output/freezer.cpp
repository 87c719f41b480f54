#include "output/freezer.hpp"

#include "base/archive.hpp"
#include "base/log.hpp"
#include "base/shared_memory.hpp"
#include "shaders/output_hold.hpp"

#include <atomic>
#include <cstring>
#include <utility>

namespace ghost::output {
namespace {

const gpu::Label label("output.freeze");

/// The memory holds this, and then for each picture its name, its Shape and its pixels.
struct Header {
    std::atomic<std::uint64_t> bytes; ///< Of all that follows. 0 until it is whole.
};

struct Shape {
    Size size;
    Size canvas;
    std::uint32_t kind;
};

struct Coming {
    std::string heading;
    gpu::Readback pixels;
};

void write(SharedMemory& memory, const std::vector<Coming>& pictures) {
    memory.as<Header>().bytes = 0;
    std::size_t end = sizeof(Header);
    for (const auto& [heading, pixels] : pictures) {
        for (const std::span<const std::byte> part : {std::as_bytes(std::span(heading)), pixels.wait()}) {
            std::memcpy(memory.map(end + part.size()).data() + end, part.data(), part.size());
            end += part.size();
        }
    }
    memory.as<Header>().bytes = end - sizeof(Header);
}

} // namespace

Freezer::~Freezer() { forget(); }

bool Freezer::ready() const { return gpu_.ready(gpu_.pipeline(shaders::output_hold)); }

void Freezer::forget() {
    for (const auto& [name, feed] : std::exchange(frozen_, {})) {
        gpu_.destroy(feed.image);
    }
    owed_ = true;
}

void Freezer::restore() {
    const std::scoped_lock lock(mutex_);
    const std::size_t bytes = memory_->as<Header>().bytes;
    const auto copy = std::make_shared<std::string>(
        reinterpret_cast<const char*>(memory_->map(sizeof(Header) + bytes).data()) + sizeof(Header), bytes);
    for (std::string_view rest = *copy; !rest.empty();) {
        std::string name;
        Shape shape{};
        take(rest, name);
        take(rest, shape);
        const gpu::ImageSpec spec{shape.size};
        if (!frozen_.contains(name)) {
            const gpu::Image image =
                gpu_.create_image(spec, {std::as_bytes(std::span(rest)).first(spec.bytes()), copy});
            frozen_[name] = {image, shape.kind, shape.canvas};
        }
        rest.remove_prefix(spec.bytes());
    }
}

const Feed* Freezer::find(std::string_view name) {
    if (owed_ && memory_ != nullptr) {
        restore();
    }
    owed_ = false;
    const auto found = frozen_.find(name);
    return found == frozen_.end() ? nullptr : &found->second;
}

const Feed& Freezer::freeze(const std::string& name, const Feed& live) {
    const Size size = live.image ? gpu_.spec(live.image).size : Size{1, 1};
    const Feed& held = frozen_[name] = {gpu_.create_image({size}), live.kind, live.canvas};
    gpu::Pass pass = gpu_.pass(label);
    pass.dispatch(gpu_.pipeline(shaders::output_hold), gpu::cover(size, {passes::tile, passes::tile}),
                  passes::Hold{live.read(pass), pass.write(held.image)});
    return held;
}

void Freezer::save() {
    if (memory_ == nullptr) {
        return;
    }
    std::vector<Coming> pictures;
    for (const auto& [name, feed] : frozen_) {
        Coming& coming = pictures.emplace_back("", gpu_.read_back(feed.image));
        append(coming.heading, name);
        append(coming.heading, Shape{gpu_.spec(feed.image).size, feed.canvas, feed.kind});
    }
    jobs_.add([this, pictures = std::move(pictures)] {
        try {
            for (const Coming& coming : pictures) { // Not under the lock, which the frame thread may want.
                coming.pixels.wait();
            }
            const std::scoped_lock lock(mutex_);
            write(*memory_, pictures);
        } catch (const Error& error) {
            log::warning("the frozen picture would not outlast a restart: {}", error.what());
        }
    });
}

void Freezer::thaw() {
    const bool maybe_saved = owed_ || !frozen_.empty();
    const bool writing = !frozen_.empty();
    forget();
    owed_ = false;
    if (writing) {
        save();
    } else if (maybe_saved && memory_ != nullptr) {
        const std::scoped_lock lock(mutex_);
        memory_->as<Header>().bytes = 0;
    }
}

} // namespace ghost::output
