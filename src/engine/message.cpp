#include "engine/message.hpp"

#include <charconv>
#include <cstring>

namespace ghost::engine {

Message Message::unpack(std::string_view bytes) {
    Message message{static_cast<Kind>(bytes.at(0))};
    for (bytes.remove_prefix(1); bytes.size() >= sizeof(std::size_t);) {
        std::size_t size = 0;
        std::memcpy(&size, bytes.data(), sizeof size);
        bytes.remove_prefix(sizeof size + message.fields.emplace_back(bytes.substr(sizeof size, size)).size());
    }
    return message;
}

std::string Message::pack() const {
    std::string bytes(1, static_cast<char>(kind));
    for (const std::string_view field : fields) {
        const std::size_t size = field.size();
        bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(field);
    }
    return bytes;
}

std::uint64_t Message::number(std::size_t field) const {
    std::uint64_t value = 0;
    std::from_chars(fields.at(field).begin(), fields.at(field).end(), value);
    return value;
}

} // namespace ghost::engine
