#pragma once

#include "output/venue.hpp"

#include <span>

namespace ghost::output {

/// A display that is plugged in.
struct Display {
    std::string connector;
    std::string edid;  ///< Its maker, product and serial number, or empty if it does not say.
    std::string model; ///< What it calls itself.
    glm::ivec2 position{0};
    Size size; ///< Empty if the desktop has not switched it on.

    /// Takes `edid` and `model` from the block that it sends.
    void read_edid(std::span<const std::uint8_t> block);
    bool operator==(const Display&) const = default;
};

/// For each output, its display or null. None has two outputs.
std::vector<const Display*> assign(std::span<const Output> outputs, std::span<const Display> displays);

} // namespace ghost::output
