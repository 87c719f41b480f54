#pragma once

#include "constants.h"
#include "gpu/gpu.hpp"

#include <gmock/gmock.h>

#include <optional>
#include <string>

namespace ghost::test {

/// Sets an environment variable, or removes it if `value` is null, for as long as this object lives.
class Variable {
public:
    Variable(const char* name, const char* value);
    ~Variable();
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;

private:
    const char* name_;
    std::optional<std::string> before_;
};

/// Whether the tests run under the validation layer, as they do unless GHOSTLIGHT_VALIDATE is 0.
bool validating();

template <typename T>
gpu::Contents contents(std::vector<T> values) {
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    return {std::as_bytes(std::span(*owner)), owner};
}

template <typename T>
std::vector<T> values(const gpu::Readback& readback) {
    const std::span<const std::byte> bytes = readback.wait();
    const auto* first = reinterpret_cast<const T*>(bytes.data());
    return {first, first + (bytes.size() / sizeof(T))};
}

/// Ends the frame, and returns what the image or buffer then holds.
template <typename T>
std::vector<T> fetch(gpu::Gpu& gpu, auto resource) {
    const gpu::Readback readback = gpu.read_back(resource);
    gpu.submit();
    return values<T>(readback);
}

constexpr gpu::ImageSpec small_floats{.size = {20, 12}, .format = gpu::Format::r32f};

inline const gpu::Label any_label("test");

/// to = from + amount. Returns the bindless index under which `from` was read.
gpu::ReadImage add(gpu::Gpu& gpu, gpu::Image from, gpu::Image to, float amount, gpu::Label label = any_label);
/// Adds 1 to `from` this many times, each into a new transient, and returns the last.
gpu::Image chain(gpu::Gpu& gpu, gpu::Image from, int length);
/// to = 3 * first + second + 1, in each of `count` words.
void mix(gpu::Gpu& gpu, gpu::Buffer first, gpu::Buffer second, gpu::Buffer to, std::uint32_t count);

/// 0 if the label has none.
double total(const std::vector<gpu::Total>& totals, std::string_view label);

template <typename Exception = Error>
auto fails_with(const std::string& text) {
    return testing::ThrowsMessage<Exception>(testing::HasSubstr(text));
}

} // namespace ghost::test
