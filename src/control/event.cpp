#include "control/event.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "io/midi/status.hpp"

#include <cmath>
#include <cstring>

namespace ghost::control {
namespace {

namespace midi = io::midi;
using Kind = Event::Kind;

/// The numbers follow it, then the name and the text, and zeros up to a whole word.
struct Header {
    Topic topic;
    std::uint32_t numbers;
    std::uint32_t name_bytes;
    std::uint32_t text_bytes;
    Kind kind;
    std::uint8_t unclaimed;
    std::uint16_t unused = 0;

    static constexpr std::size_t words = 3;

    static Header at(const double* place) {
        Header header{};
        std::memcpy(static_cast<void*>(&header), place, sizeof header);
        return header;
    }
    std::size_t length() const { return words + numbers + ((std::size_t{name_bytes} + text_bytes + 7) / 8); }
};
static_assert(sizeof(Header) == Header::words * sizeof(double));

bool is_sound(const Event& event) {
    const std::size_t count = event.numbers.size();
    if (!std::ranges::all_of(event.numbers, [](double number) { return std::isfinite(number); })) {
        return false;
    }
    switch (event.kind) {
    case Kind::midi:
        return midi::is_voice(event.midi());
    case Kind::key:
    case Kind::button:
        return count == 2 && event.numbers[0] >= 0 && event.numbers[0] < (event.kind == Kind::key ? 256 : 3);
    case Kind::pointer:
        return count == 3;
    case Kind::wheel:
        return count == 1;
    default:
        return event.kind <= Kind::stream;
    }
}

} // namespace

void Events::add(const Event& event) {
    const Header header{event.topic,
                        static_cast<std::uint32_t>(event.numbers.size()),
                        static_cast<std::uint32_t>(event.name.size()),
                        static_cast<std::uint32_t>(event.text.size()),
                        event.kind,
                        event.unclaimed};
    const std::size_t place = words_.size();
    words_.resize(place + header.length());
    std::memcpy(&words_[place], &header, sizeof header);
    double* end = std::ranges::copy(event.numbers, &words_[place] + Header::words).out;
    std::ranges::copy(event.text, std::ranges::copy(event.name, reinterpret_cast<char*>(end)).out);
}

void Events::assign(std::span<const std::byte> bytes) {
    words_.resize(bytes.size() / sizeof(double));
    bool sound = bytes.size() == this->bytes().size();
    std::ranges::copy(bytes.first(this->bytes().size()), reinterpret_cast<std::byte*>(words_.data()));
    for (std::uint32_t place = 0; sound && place < words_.size(); place += sound ? length(place) : 0) {
        const std::size_t left = words_.size() - place;
        sound = left >= Header::words && left >= Header::at(&words_[place]).length() && is_sound(at(place));
    }
    if (!sound) {
        clear();
        fail("its events are malformed");
    }
}

Event Events::at(std::uint32_t place) const {
    const Header header = Header::at(&words_[place]);
    const double* numbers = &words_[place] + Header::words;
    const char* name = reinterpret_cast<const char*>(numbers + header.numbers);
    return {header.kind,
            header.topic,
            {name, header.name_bytes},
            {numbers, header.numbers},
            {name + header.name_bytes, header.text_bytes},
            header.unclaimed != 0};
}

std::uint32_t Events::length(std::uint32_t place) const {
    return static_cast<std::uint32_t>(Header::at(&words_[place]).length());
}

Topic topic::midi(std::uint8_t kind, int channel, int number) {
    const int shared = kind == midi::controller && number < 2 * midi::fine_offset ? number % midi::fine_offset : number;
    return (Topic{kind} << 16) | (static_cast<Topic>(channel) << 8) | static_cast<Topic>(shared);
}

Topic topic::osc(std::string_view address) { return hash(address); }

Topic topic::stream(std::string_view name) { return hash(name, 1); }

Event midi_event(std::string_view port, std::span<const std::uint8_t> bytes) {
    const std::uint8_t kind = midi::kind(bytes[0]);
    const unsigned status = kind == midi::note_off ? bytes[0] | midi::note_on : bytes[0];
    return {.kind = Kind::midi,
            .topic = hash(port, (status << 8) | (kind <= midi::controller ? bytes[1] : 0U)),
            .name = port,
            .text = {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

} // namespace ghost::control
