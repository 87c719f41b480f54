#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ghost::io {

/// Compresses a picture's filtered rows into one block of RFC 1951. It looks for no repeats but those of the pixel
/// before, which is nearly all that a search would find, and so is several times as quick.
class RowDeflate {
public:
    using Row = std::span<const std::uint8_t>;

    /// Of 3 or 4 bytes.
    explicit RowDeflate(std::size_t pixel_bytes) : pixel_bytes_(pixel_bytes) {}

    /// The room that rows of `bytes` in all may take.
    static std::size_t bound(std::size_t bytes) { return (bytes * longest_code / 8) + 256; }

    /// Before `begin`: fits the code to this row too. Any row can be written, whichever were sampled.
    void sample(Row row);
    void begin(char* out);
    void write(Row row);
    /// Returns the end of what was written.
    char* end();

private:
    static constexpr unsigned longest_code = 14; ///< So that four fit in one write.
    static constexpr std::size_t symbols = 286;

    /// Up to 56 bits may be put between flushes, each of which writes 8 bytes.
    struct Bits {
        char* out = nullptr;
        std::uint64_t held = 0;
        std::uint64_t count = 0;

        void put(std::uint64_t bits, std::uint64_t length);
        void flush();
    };

    void choose_lengths();

    std::size_t pixel_bytes_;
    std::array<std::uint64_t, symbols> counts_{};
    std::array<std::uint8_t, symbols> lengths_{};
    std::array<std::uint16_t, symbols> codes_{};
    Bits bits_;
};

} // namespace ghost::io
