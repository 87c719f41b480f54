#pragma once

#include "gpu/gpu.hpp"

namespace ghost::shader {

/// Owns an image, a buffer or a pipeline.
template <typename Handle>
class Held {
public:
    Held() = default;
    Held(gpu::Gpu& gpu, Handle handle) : gpu_(&gpu), handle_(handle) {}
    Held(Held&& other) noexcept : gpu_(other.gpu_), handle_(std::exchange(other.handle_, {})) {}
    Held& operator=(Held other) noexcept {
        std::swap(gpu_, other.gpu_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Held() {
        if (handle_) {
            gpu_->destroy(handle_);
        }
    }

    Handle operator*() const { return handle_; }
    explicit operator bool() const { return static_cast<bool>(handle_); }

private:
    gpu::Gpu* gpu_ = nullptr;
    Handle handle_;
};

/// Replaces the image by a transparent one unless it has this spec. Returns whether it did.
inline bool provide(gpu::Gpu& gpu, Held<gpu::Image>& image, const gpu::ImageSpec& spec) {
    if (image && gpu.spec(*image) == spec) {
        return false;
    }
    image = {gpu, gpu.create_image(spec)};
    return true;
}

/// Makes the buffer, of zeros, unless there is one.
inline void provide(gpu::Gpu& gpu, Held<gpu::Buffer>& buffer, std::uint64_t bytes) {
    if (!buffer) {
        buffer = {gpu, gpu.create_buffer(bytes)};
    }
}

} // namespace ghost::shader
