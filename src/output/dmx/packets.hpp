#pragma once

#include "output/dmx/universes.hpp"

/// The bytes of Art-Net 4 and of sACN (ANSI E1.31-2018).
namespace ghost::output::dmx {

/// Who sends, as sACN tells a receiver.
using Identity = std::array<std::uint8_t, 16>;

/// All that comes before a universe's levels, or the whole of a packet that has none.
class Header {
public:
    static Header data(const Route& route, const Universe& universe, const Identity& sender,
                       std::uint32_t sync_universe);
    /// Tells receivers to show what they have been sent.
    static Header sync(Protocol protocol, const Identity& sender, std::uint32_t sync_universe);

    /// Numbers the packet, given how many have been sent of its kind.
    void set_sequence(std::uint64_t count);
    /// Tells an sACN receiver that nothing more will come.
    void terminate();

    std::span<const std::uint8_t> bytes() const { return std::span(bytes_).first(size_); }

private:
    void add(std::initializer_list<std::uint32_t> bytes);
    void add_word(std::uint32_t word) { add({word >> 8, word}); }
    void add_text(std::string_view text, std::size_t room);
    /// The length of all from here to the end of the packet, and a layer's vector in so many bytes.
    void add_layer(std::size_t packet_bytes, std::uint32_t vector, std::size_t vector_bytes);
    void add_root(std::size_t packet_bytes, std::uint32_t vector, const Identity& sender);
    void add_sequence();

    std::array<std::uint8_t, 126> bytes_{};
    std::size_t size_ = 0;
    std::size_t sequence_at_ = 0;
};

/// The multicast group of an sACN universe.
constexpr std::uint32_t group_of(std::uint32_t universe) { return 0xefff0000 | universe; }

} // namespace ghost::output::dmx
