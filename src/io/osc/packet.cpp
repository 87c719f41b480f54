#include "io/osc/packet.hpp"

#include <lo/lo.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

namespace ghost::io {
namespace {

using namespace std::literals;

using Message = std::unique_ptr<std::remove_pointer_t<lo_message>, decltype(&lo_message_free)>;
using Visit = std::function<void(const OscMessage&)>;

constexpr int most_bundle_depth = 64;

/// liblo's arguments are aligned to four bytes only.
template <typename T>
double number_at(const void* bytes) {
    T value{};
    std::memcpy(&value, bytes, sizeof value);
    return static_cast<double>(value);
}

std::string_view read_message(std::string_view bytes, const Visit& visit) {
    // It takes a copy, and changes nothing.
    const Message message(lo_message_deserialise(const_cast<char*>(bytes.data()), bytes.size(), nullptr),
                          lo_message_free);
    if (!message || !bytes.starts_with('/')) {
        return "it is not OSC";
    }
    const std::string_view address = bytes.substr(0, bytes.find('\0'));
    if (address.size() > most_osc_address_bytes) {
        return "an address is over 1024 bytes";
    }
    std::vector<double> numbers;
    std::string strings;
    const std::string_view types = lo_message_get_types(message.get());
    for (std::size_t index = 0; index < types.size(); ++index) {
        const void* argument = lo_message_get_argv(message.get())[index];
        switch (types[index]) {
        case LO_INT32:
            numbers.push_back(number_at<std::int32_t>(argument));
            break;
        case LO_INT64:
            numbers.push_back(number_at<std::int64_t>(argument));
            break;
        case LO_FLOAT:
            numbers.push_back(number_at<float>(argument));
            break;
        case LO_DOUBLE:
            numbers.push_back(number_at<double>(argument));
            break;
        case LO_TRUE:
        case LO_FALSE:
            numbers.push_back(types[index] == LO_TRUE ? 1 : 0);
            break;
        case LO_STRING:
        case LO_SYMBOL:
            strings.append(static_cast<const char*>(argument)).push_back('\0');
            break;
        default:
            break;
        }
    }
    visit({address, numbers, strings});
    return {};
}

/// liblo opens bundles only inside a server of its own, which would have to own the socket.
std::string_view read_element(std::string_view bytes, const Visit& visit, int depth) {
    constexpr std::size_t head_bytes = 16; // The name and the time tag.
    if (bytes.size() < head_bytes || !bytes.starts_with("#bundle\0"sv)) {
        return read_message(bytes, visit);
    }
    if (depth == most_bundle_depth) {
        return "its bundles are over 64 deep";
    }
    for (bytes.remove_prefix(head_bytes); !bytes.empty();) {
        std::uint32_t size = 0;
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&size), sizeof size));
        size = std::byteswap(size);
        if (bytes.empty() || size > bytes.size()) {
            return "a bundle is cut short";
        }
        if (const std::string_view fault = read_element(bytes.substr(0, size), visit, depth + 1); !fault.empty()) {
            return fault;
        }
        bytes.remove_prefix(size);
    }
    return {};
}

std::int64_t rounded(double number, double most) {
    return std::isnan(number) ? 0 : std::llround(std::clamp(number, -most, most));
}

} // namespace

std::string_view read_osc(std::span<const std::byte> packet, const Visit& visit) {
    return read_element({reinterpret_cast<const char*>(packet.data()), packet.size()}, visit, 0);
}

std::string write_osc(const OscMessage& message, char type) {
    const Message made(lo_message_new(), lo_message_free);
    for (std::size_t start = 0; start < message.strings.size(); start = message.strings.find('\0', start) + 1) {
        lo_message_add_string(made.get(), &message.strings[start]);
    }
    for (const double number : message.numbers) {
        if (type == LO_INT32) {
            lo_message_add_int32(made.get(), static_cast<std::int32_t>(rounded(number, INT32_MAX)));
        } else if (type == LO_INT64) {
            lo_message_add_int64(made.get(), rounded(number, 9e18));
        } else if (type == LO_DOUBLE) {
            lo_message_add_double(made.get(), number);
        } else if (type == LO_TRUE) {
            (number != 0 ? lo_message_add_true : lo_message_add_false)(made.get());
        } else {
            lo_message_add_float(made.get(), static_cast<float>(number));
        }
    }
    const std::string address(message.address);
    std::string packet(lo_message_length(made.get(), address.c_str()), '\0');
    lo_message_serialise(made.get(), address.c_str(), packet.data(), nullptr);
    return packet;
}

} // namespace ghost::io
