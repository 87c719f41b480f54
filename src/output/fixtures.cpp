#include "output/dmx/universes.hpp"
#include "output/fields.hpp"
#include "output/homography.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <set>

/// Reads a venue's fixtures.

#include <utility>

namespace ghost::output {
namespace {

namespace json = show::json;

constexpr std::uint32_t most_lamps = most::lamps;

/// Never a name, which would take a look-up and could lead anywhere.
std::uint32_t read_address(const Fields& fields, std::string_view key, std::string_view also) {
    std::string text;
    fields.text(key, text);
    in_addr address{};
    if (text.contains('\0') || inet_pton(AF_INET, text.c_str(), &address) != 1 || address.s_addr == 0) {
        fields.expect(key, fmt::format(R"(an IPv4 address, such as "10.0.0.5"{})", also));
    }
    return ntohl(address.s_addr);
}

void read_patch(const Fields& fields, Fixture& fixture) {
    std::string protocol;
    fields.text("protocol", protocol);
    if (protocol != "artnet" && protocol != "sacn") {
        fields.expect("protocol", R"("artnet" or "sacn")");
    }
    const bool sacn = protocol == "sacn";
    fixture.protocol = sacn ? Protocol::sacn : Protocol::artnet;
    if (!sacn || fields["address"] != "\"multicast\"") {
        fixture.address = read_address(fields, "address", sacn ? R"(, or "multicast")" : "");
    }
    std::uint32_t port = sacn ? 5568 : 6454;
    fields.whole("port", port, 1, UINT16_MAX);
    fixture.port = static_cast<std::uint16_t>(port);
    fixture.universe = sacn ? 1 : 0;
    fields.whole("universe", fixture.universe, fixture.universe, dmx::last_universe(fixture.protocol));
    fields.text("order", fixture.order);
    const std::set<char> letters(fixture.order.begin(), fixture.order.end());
    if (letters.size() != fixture.order.size() || fixture.order.find_first_not_of("rgbw") != std::string::npos ||
        (fixture.order != "w" && letters.size() != 3 + letters.count('w'))) {
        fields.expect("order", R"(r, g and b in any order, as in "grb", with or without a w; or "w" alone)");
    }
    const auto width = static_cast<std::uint32_t>(fixture.order.size());
    fields.whole("channel", fixture.channel, 1, dmx::slots + 1 - width);
    fields.whole("pixels_per_universe", fixture.pixels_per_universe, 1, dmx::slots / width);
    fields.whole("priority", fixture.priority, 0, 200);
    fields.flag("sync", fixture.sync);
}

std::vector<Lamp> read_strip(const Fields& fields) {
    std::uint32_t count = 0;
    fields.whole("pixels", count, 1, most_lamps);
    if (count == 0) {
        fields.expect("pixels", "a number for a strip, or [columns, rows] for a matrix; or give \"points\"");
    }
    const std::vector<Point> line =
        fields.has("line") ? fields.points("line", 2, 4096) : std::vector<Point>{{0, 0.5}, {1, 0.5}};
    std::vector<float> lengths{0};
    for (std::size_t index = 1; index < line.size(); ++index) {
        lengths.push_back(lengths.back() + glm::distance(line[index - 1], line[index]));
    }
    const float pitch = lengths.back() / static_cast<float>(count);
    std::vector<Lamp> lamps;
    for (std::size_t leg = 1; lamps.size() < count;) {
        const float along = (static_cast<float>(lamps.size()) + 0.5F) * pitch;
        while (leg + 1 < line.size() && lengths[leg] <= along) {
            ++leg;
        }
        const Point heading = (line[leg] - line[leg - 1]) / std::max(lengths[leg] - lengths[leg - 1], 1e-9F);
        lamps.emplace_back(line[leg - 1] + (heading * (along - lengths[leg - 1])), glm::abs(heading) * pitch);
    }
    return lamps;
}

std::vector<Lamp> read_matrix(const Fields& fields) {
    const glm::ivec2 size = fields.pair("pixels", 1, 4096, "[columns, rows]").value_or(glm::ivec2(1));
    if (std::cmp_greater(size.x * size.y, most_lamps)) {
        fields.refuse("pixels", fmt::format("over the limit of {} pixels", most_lamps));
    }
    Quad corners = unit_square;
    bool serpentine = false;
    bool vertical = false;
    std::string start = "top_left";
    fields.quad("corners", corners);
    fields.flag("serpentine", serpentine);
    fields.flag("vertical", vertical);
    fields.text("start", start);
    if (!std::set<std::string_view>{"top_left", "top_right", "bottom_left", "bottom_right"}.contains(start)) {
        fields.expect("start", "top_left, top_right, bottom_left or bottom_right");
    }
    const Homography pin(corners);
    const int run = vertical ? size.y : size.x;
    std::vector<Lamp> lamps;
    for (int index = 0; index < size.x * size.y; ++index) {
        const int line = index / run;
        const int along = serpentine && line % 2 == 1 ? run - 1 - (index % run) : index % run;
        glm::ivec2 cell = vertical ? glm::ivec2(line, along) : glm::ivec2(along, line);
        cell = {start.ends_with("right") ? size.x - 1 - cell.x : cell.x,
                start.starts_with("bottom") ? size.y - 1 - cell.y : cell.y};
        const auto place = [&](float x, float y) { return pin((Point(cell) + Point(x, y)) / Point(size)); };
        lamps.emplace_back(place(0.5, 0.5),
                           glm::max(glm::abs(place(1, 0.5) - place(0, 0.5)), glm::abs(place(0.5, 1) - place(0.5, 0))));
    }
    return lamps;
}

std::vector<Lamp> read_lamps(const Fields& fields) {
    const auto forbid = [&](Fields::Keys keys, std::string_view shape) {
        for (const std::string_view key : keys) {
            if (fields.has(key)) {
                fields.refuse(key, fmt::format("has no meaning for {}", shape));
            }
        }
    };
    if (fields.has("points")) {
        forbid({"pixels", "line", "corners", "serpentine", "vertical", "start"}, "a fixture with \"points\"");
        std::vector<Lamp> lamps;
        for (const Point point : fields.points("points", 1, most_lamps)) {
            lamps.emplace_back(point, glm::vec2(0));
        }
        return lamps;
    }
    if (json::is_array(fields["pixels"])) {
        forbid({"line"}, "a matrix, which has \"corners\"");
        return read_matrix(fields);
    }
    forbid({"corners", "serpentine", "vertical", "start"}, "a strip; a matrix has \"pixels\": [columns, rows]");
    return read_strip(fields);
}

} // namespace

void read_fixtures(const Fields& root, Venue& venue) {
    const Fields network = root.object("dmx", {"rate", "sync_universe", "interface"});
    network.number("rate", venue.dmx.rate, 1, 240);
    network.whole("sync_universe", venue.dmx.sync_universe, 1, dmx::last_universe(Protocol::sacn));
    venue.dmx.interface = network.has("interface") ? read_address(network, "interface", " of this machine") : 0;

    const Fields fixtures = root.object("fixtures", {});
    dmx::Universes universes;
    std::size_t lamps = 0;
    for (const json::Member& member : fixtures.members()) {
        const Fields fields =
            fixtures.member(member, {"protocol",   "address",  "port",   "universe", "channel", "pixels_per_universe",
                                     "priority",   "sync",     "order",  "pixels",   "line",    "corners",
                                     "serpentine", "vertical", "start",  "points",   "source",  "gamma",
                                     "brightness", "gain",     "enabled"});
        Fixture fixture{.name = json::unquote(member.key)};
        read_patch(fields, fixture);
        fixture.lamps = read_lamps(fields);
        if (lamps += fixture.lamps.size(); lamps > most_lamps) {
            fields.refuse("", fmt::format("the fixtures are over the limit of {} pixels in all", most_lamps));
        }
        fields.text("source", fixture.source);
        fields.number("gamma", fixture.gamma, 0.5, 4);
        std::array<float, 3> gain{1, 1, 1};
        float brightness = 1;
        fields.numbers("gain", gain, 0, 1, "[red, green, blue]");
        fields.number("brightness", brightness, 0, 1);
        fixture.gain = glm::vec3(gain[0], gain[1], gain[2]) * brightness;
        bool enabled = true;
        if (fields.flag("enabled", enabled); enabled) {
            if (const std::string fault = universes.add(fixture); !fault.empty()) {
                fields.refuse("", fault);
            }
            venue.fixtures.push_back(std::move(fixture));
        }
    }
}

} // namespace ghost::output
