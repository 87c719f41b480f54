#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ghost::io {

constexpr std::size_t most_osc_address_bytes = 1024;
constexpr std::size_t most_osc_packet_bytes = 65'507; ///< What UDP carries.

struct OscMessage {
    std::string_view address;
    std::span<const double> numbers; ///< Its integers, floats and booleans.
    std::string_view strings;        ///< Its strings and symbols, each ending in a NUL.
};

/// Calls `visit` with each message of a packet, however deep in bundles. Time tags, and arguments of other types, are
/// passed over. Returns what is wrong with the packet, if anything is; some of it may then have been visited.
std::string_view read_osc(std::span<const std::byte> packet, const std::function<void(const OscMessage&)>& visit);

/// The strings come first. `type` is the tag for the numbers: f, i, d, h, or T for booleans.
std::string write_osc(const OscMessage& message, char type);

/// Whether it has any of `? * [ { //`.
bool is_osc_pattern(std::string_view address);
/// As OSC 1.1 has it, in a time no worse than the product of the two lengths.
bool osc_matches(std::string_view pattern, std::string_view address);

} // namespace ghost::io
