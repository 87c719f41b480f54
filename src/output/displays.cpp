#include "output/displays.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::output {

// The base block of VESA's E-EDID 1.4.
void Display::read_edid(std::span<const std::uint8_t> block) {
    constexpr std::array<std::uint8_t, 8> header{0, 255, 255, 255, 255, 255, 255, 0};
    if (block.size() < 128 || !std::ranges::equal(block.first(header.size()), header)) {
        return;
    }
    const auto descriptor = [&](std::uint8_t tag) {
        std::string text;
        for (std::size_t at = 54; at < 126 && text.empty(); at += 18) {
            for (std::size_t index = 5; block[at] == 0 && block[at + 1] == 0 && block[at + 3] == tag && index < 18 &&
                                        block[at + index] >= ' ' && block[at + index] <= '~';
                 ++index) {
                text += static_cast<char>(block[at + index]);
            }
        }
        return text.erase(text.find_last_not_of(' ') + 1);
    };
    const auto word = [&](std::size_t at) { return block[at] | static_cast<std::uint32_t>(block[at + 1]) << 8; };
    const auto letter = [maker = block[8] << 8 | block[9]](int shift) {
        return static_cast<char>('@' + ((maker >> shift) & 31));
    };
    const std::string serial = descriptor(0xff);
    edid = fmt::format("{}{}{}-{:04X}-{}", letter(10), letter(5), letter(0), word(10),
                       serial.empty() ? fmt::to_string(word(12) | word(14) << 16) : serial);
    model = descriptor(0xfc);
}

std::vector<const Display*> assign(std::span<const Output> outputs, std::span<const Display> displays) {
    std::vector<const Display*> found(outputs.size());
    const auto offer = [&](auto&& fits) {
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            for (const Display& display : displays) {
                if (outputs[index].enabled && outputs[index].display && found[index] == nullptr &&
                    fits(outputs[index].display, display) && !std::ranges::contains(found, &display)) {
                    found[index] = &display;
                }
            }
        }
    };
    // The connector tells apart two that give the same identity, and otherwise the identity follows its cable.
    offer([](const DisplayName& name, const Display& display) {
        return name.edid == display.edid && name.connector == display.connector;
    });
    offer([&](const DisplayName& name, const Display& display) {
        // Makers that give no serial number leave it at 0 or 0x01010101.
        const bool maybe_twin =
            name.edid.ends_with("-0") || name.edid.ends_with("-16843009") ||
            std::ranges::contains(outputs, DisplayName{display.edid, display.connector}, &Output::display);
        return !name.edid.empty() && name.edid == display.edid && (name.connector.empty() || !maybe_twin);
    });
    offer([](const DisplayName& name, const Display& display) {
        return name.edid.empty() && name.connector == display.connector;
    });
    return found;
}

} // namespace ghost::output
