#include "output/dmx/packets.hpp"

#include <algorithm>

namespace ghost::output::dmx {
namespace {

constexpr std::size_t artnet_sequence_at = 12;
constexpr std::size_t sacn_data_sequence_at = 111;

} // namespace

void Header::add(std::initializer_list<std::uint32_t> bytes) {
    for (const std::uint32_t byte : bytes) {
        bytes_.at(size_++) = static_cast<std::uint8_t>(byte);
    }
}

void Header::add_text(std::string_view text, std::size_t room) {
    std::ranges::copy(text, &bytes_.at(size_));
    size_ += room;
}

void Header::add_layer(std::size_t packet_bytes, std::uint32_t vector, std::size_t vector_bytes) {
    add_word(0x7000 | static_cast<std::uint32_t>(packet_bytes - size_));
    size_ += vector_bytes - 1;
    add({vector});
}

void Header::add_root(std::size_t packet_bytes, std::uint32_t vector, const Identity& sender) {
    add({0, 0x10, 0, 0});
    add_text("ASC-E1.17", 12);
    add_layer(packet_bytes, vector, 4);
    std::ranges::for_each(sender, [this](std::uint8_t byte) { add({byte}); });
}

void Header::add_sequence() { sequence_at_ = size_++; }

Header Header::data(const Route& route, const Universe& universe, const Identity& sender, std::uint32_t sync_universe) {
    Header header;
    if (route.protocol == Protocol::artnet) {
        header.add_text("Art-Net", 8);
        header.add({0, 0x50, 0, 14}); // OpDmx, low byte first, and the version.
        header.add_sequence();
        header.add({0, route.number, route.number >> 8}); // The physical port, SubUni and Net.
        header.add_word(slots);
        return header;
    }
    constexpr std::size_t bytes = 126 + slots;
    header.add_root(bytes, 4, sender);
    header.add_layer(bytes, 2, 4);
    header.add_text("Ghostlight", 64);
    header.add({universe.priority});
    header.add_word(universe.sync ? sync_universe : 0);
    header.add_sequence();
    header.add({0}); // Options.
    header.add_word(route.number);
    header.add_layer(bytes, 2, 1);
    header.add({0xa1, 0, 0, 0, 1}); // Bytes, from address 0 in steps of 1.
    header.add_word(slots + 1);
    header.add({0}); // The start code of levels.
    return header;
}

Header Header::sync(Protocol protocol, const Identity& sender, std::uint32_t sync_universe) {
    Header header;
    if (protocol == Protocol::artnet) {
        header.add_text("Art-Net", 8);
        header.add({0, 0x52, 0, 14, 0, 0});
        return header;
    }
    constexpr std::size_t bytes = 49;
    header.add_root(bytes, 8, sender);
    header.add_layer(bytes, 1, 4);
    header.add_sequence();
    header.add_word(sync_universe);
    header.add_word(0);
    return header;
}

void Header::set_sequence(std::uint64_t count) {
    if (sequence_at_ != 0) { // To Art-Net, 0 means that packets are not numbered.
        bytes_[sequence_at_] =
            static_cast<std::uint8_t>(sequence_at_ == artnet_sequence_at ? (count % 255) + 1 : count);
    }
}

void Header::terminate() {
    if (sequence_at_ == sacn_data_sequence_at) {
        bytes_[sequence_at_ + 1] |= 0x40;
    }
}

} // namespace ghost::output::dmx
