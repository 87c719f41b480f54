#pragma once

#include "base/size.hpp"
#include "show/source.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// What a venue file says. docs/outputs.md defines it. Places run from 0 to 1, from the top left.
namespace ghost::output {

using Point = glm::vec2;
/// Top left, top right, bottom right, bottom left.
using Quad = std::array<Point, 4>;
constexpr Quad unit_square{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

namespace most {
constexpr std::size_t file_bytes = std::size_t{32} << 20;
constexpr std::size_t outputs = 64;
constexpr std::uint32_t mesh_side = 65;
constexpr std::size_t mask_points = 4096; ///< Of one output.
constexpr std::size_t lamps = 1U << 19;   ///< The pixels of all fixtures.
constexpr std::size_t addresses = 256;
} // namespace most

/// Which display an output belongs on. Both are empty for an ordinary window.
struct DisplayName {
    std::string edid;
    std::string connector;

    explicit operator bool() const { return !edid.empty() || !connector.empty(); }
    bool operator==(const DisplayName&) const = default;
};

struct Mesh {
    std::uint32_t columns = 0; ///< Of points. 0 for no mesh.
    std::uint32_t rows = 0;
    std::vector<Point> points; ///< Row by row, in the unit square that the corners pin.
    bool smooth = true;

    bool operator==(const Mesh&) const = default;
};

struct Mask {
    std::vector<Point> points; ///< On the output.
    float feather = 0;         ///< In the output's heights.
    bool invert = false;

    bool operator==(const Mask&) const = default;
};

struct Blend {
    glm::vec4 widths{0}; ///< Left, top, right and bottom, as shares of the slice.
    float gamma = 2.2F;
    float curve = 2;

    bool operator==(const Blend&) const = default;
};

struct Output {
    std::string name;
    std::uint32_t number = 0; ///< On its test card: its place in the file, from 1.
    DisplayName display;
    std::optional<Size> size;
    std::optional<glm::ivec2> position;
    std::string source;          ///< A wire's source, or empty for the show's output.
    glm::vec4 slice{0, 0, 1, 1}; ///< Left, top, width and height.
    Quad corners = unit_square;
    Mesh mesh;
    std::vector<Mask> masks;
    Blend blend;
    float black_lift = 0;
    glm::vec3 gain{1};
    bool dither = true;
    bool test_card = false;
    bool enabled = true;

    /// Where no window decides it: its `size`, or else the pixels of its slice of a picture.
    Size own_size(Size picture) const;
    bool operator==(const Output&) const = default;
};

enum class Protocol : std::uint8_t { artnet, sacn };

/// One LED, and the box of the source that it averages.
struct Lamp {
    Point at;
    glm::vec2 box;

    bool operator==(const Lamp&) const = default;
};

struct Fixture {
    std::string name;
    Protocol protocol = Protocol::artnet;
    std::uint32_t address = 0; ///< IPv4, in the host's byte order. 0 for the multicast groups of sACN.
    std::uint16_t port = 0;
    std::uint32_t universe = 0;
    std::uint32_t channel = 1;
    std::uint32_t pixels_per_universe = 512;
    std::string order = "rgb";
    std::string source;
    std::vector<Lamp> lamps; ///< In the order of the wire.
    float gamma = 2.2F;
    glm::vec3 gain{1}; ///< Of light, with the brightness in it.
    std::uint32_t priority = 100;
    bool sync = false;

    bool operator==(const Fixture&) const = default;
};

/// What holds for all fixtures.
struct Network {
    float rate = 44;
    std::uint32_t sync_universe = 63999;
    std::uint32_t interface = 0; ///< The local address to send from, or 0.

    bool operator==(const Network&) const = default;
};

struct Venue {
    std::vector<Output> outputs;
    std::vector<Fixture> fixtures; ///< Those that are enabled.
    Network dmx;
    bool monitor = true;

    /// Throws Error, with the nearest name.
    const Output& output(std::string_view name) const;
    /// Those of the fixtures and of the outputs that are enabled, each once.
    std::vector<std::string> sources() const;
    /// Equal for two venues whose lamps come in the same order.
    std::uint64_t lamp_order() const;
};

/// Whether text that may be no JSON at all is meant as a venue.
bool looks_like_venue(std::string_view text);

/// These throw show::Unreadable for the first thing that is wrong.
Venue parse_venue(std::string text, std::string_view file, show::Origin origin = show::Origin::file);
Venue read_venue(const std::filesystem::path& file);

} // namespace ghost::output
