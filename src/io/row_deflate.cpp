#include "io/row_deflate.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace ghost::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t end_of_block = 256;
constexpr std::size_t word = 8;

/// Codes are sent with their highest bit first, and everything else with its lowest.
std::uint16_t reversed(unsigned code, unsigned length) {
    unsigned result = 0;
    for (unsigned bit = 0; bit < length; ++bit) {
        result = (result << 1) | ((code >> bit) & 1);
    }
    return static_cast<std::uint16_t>(result);
}

/// The symbol for the length of a repeat, and the plain bits that follow it.
struct Repeat {
    explicit Repeat(std::size_t length)
        : extra_bits(std::max(std::bit_width(length - 3), 3) - 3), extra((length - 3) & ((1U << extra_bits) - 1)),
          symbol(end_of_block + 1 + (4 * extra_bits) + ((length - 3) >> extra_bits)) {}

    std::size_t extra_bits;
    std::size_t extra;
    std::size_t symbol;
};

/// Cuts a row into `literals(bytes, count)`, of one byte or four, and `repeat(Repeat)`.
void scan(RowDeflate::Row row, std::size_t distance, auto literals, auto repeat) {
    const std::uint8_t* at = row.data();
    const std::uint8_t* const end = at + row.size();
    const auto singly = [&](const std::uint8_t* stop) {
        for (; at < stop; ++at) {
            literals(at, std::integral_constant<int, 1>());
        }
    };
    const auto repeats = [&](const std::uint8_t* from) { return std::memcmp(from, from - distance, word) == 0; };
    singly(at + std::min(row.size(), distance + 1));
    while (end - at >= static_cast<std::ptrdiff_t>(2 * word)) {
        if (repeats(at) && repeats(at + word)) {
            const std::size_t most = std::min<std::size_t>(end - at, 256);
            std::size_t length = 2 * word;
            while (length + word <= most && repeats(at + length)) {
                length += word;
            }
            repeat(Repeat(length));
            at += length;
        } else {
            literals(at, std::integral_constant<int, 4>());
            literals(at + 4, std::integral_constant<int, 4>());
            at += word;
        }
    }
    singly(end);
}

} // namespace

inline void RowDeflate::Bits::put(std::uint64_t bits, std::uint64_t length) {
    held |= bits << count;
    count += length;
}

inline void RowDeflate::Bits::flush() {
    std::memcpy(out, &held, sizeof held);
    out += count / 8;
    held >>= count / 8 * 8;
    count %= 8;
}

void RowDeflate::sample(Row row) {
    scan(
        row, pixel_bytes_,
        [&](const std::uint8_t* bytes, int count) {
            std::for_each_n(bytes, count, [&](std::uint8_t byte) { ++counts_[byte]; });
        },
        [&](Repeat repeat) { ++counts_[repeat.symbol]; });
}

/// Huffman's method, with rare symbols taken to be more common until no code is too long.
void RowDeflate::choose_lengths() {
    std::array<std::uint16_t, symbols> order{};
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](std::uint16_t symbol) { return std::pair(counts_[symbol], symbol); });
    constexpr std::size_t root = (2 * symbols) - 2;
    for (std::uint64_t least = 1;; least *= 2) {
        std::array<std::uint64_t, root + 1> weights{};
        std::array<std::size_t, root + 1> parents{};
        std::ranges::transform(order, weights.begin(), [&](auto symbol) { return std::max(counts_[symbol], least); });
        // Leaves and branches each come in order of weight, so the lightest is at the front of one or the other.
        std::size_t leaf = 0;
        std::size_t branch = symbols;
        for (std::size_t made = symbols; made <= root; ++made) {
            for (int child = 0; child < 2; ++child) {
                const bool takes_leaf = leaf < symbols && (branch == made || weights[leaf] <= weights[branch]);
                const std::size_t lightest = takes_leaf ? leaf++ : branch++;
                parents[lightest] = made;
                weights[made] += weights[lightest];
            }
        }
        std::array<std::uint8_t, root + 1> depths{};
        for (std::size_t node = root; node-- > 0;) {
            depths[node] = static_cast<std::uint8_t>(depths[parents[node]] + 1);
        }
        if (std::ranges::max(depths) <= longest_code) {
            for (std::size_t place = 0; place < symbols; ++place) {
                lengths_[order[place]] = depths[place];
            }
            return;
        }
    }
}

void RowDeflate::begin(char* out) {
    choose_lengths();
    unsigned next = 0;
    for (unsigned length = 1; length <= longest_code; ++length, next <<= 1) {
        for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
            if (lengths_[symbol] == length) {
                codes_[symbol] = reversed(next++, length);
            }
        }
    }

    bits_ = {out};
    const auto send = [&](std::uint64_t bits, std::uint64_t length) {
        bits_.put(bits, length);
        bits_.flush();
    };
    constexpr std::array<std::uint8_t, 4> distance_lengths{0, 0, 1, 1}; // Distances 3 and 4 take a bit each.
    send(0b101, 3);                                                     // The last block, with codes of its own.
    send(symbols - 257, 5);
    send(distance_lengths.size() - 1, 5);
    // Each length is sent in four bits, and the three symbols for runs of lengths, which come first, are not used.
    send(19 - 4, 4);
    for (int symbol = 0; symbol < 19; ++symbol) {
        send(symbol < 3 ? 0 : 4, 3);
    }
    for (const Row lengths : {Row(lengths_), Row(distance_lengths)}) {
        for (const std::uint8_t length : lengths) {
            send(reversed(length, 4), 4);
        }
    }
}

void RowDeflate::write(Row row) {
    Bits bits = bits_; // A copy stays in registers.
    scan(
        row, pixel_bytes_,
        [&](const std::uint8_t* bytes, auto count) {
#pragma GCC unroll 4
            for (int at = 0; at < decltype(count)::value; ++at) {
                bits.put(codes_[bytes[at]], lengths_[bytes[at]]);
            }
            bits.flush();
        },
        [&](Repeat repeat) {
            bits.put(codes_[repeat.symbol], lengths_[repeat.symbol]);
            bits.put(repeat.extra, repeat.extra_bits);
            bits.put(pixel_bytes_ - 3, 1);
            bits.flush();
        });
    bits_ = bits;
}

char* RowDeflate::end() {
    bits_.put(codes_[end_of_block], lengths_[end_of_block] + 7U); // With enough to fill the last byte.
    bits_.flush();
    return bits_.out;
}

} // namespace ghost::io
