#include "output/venue.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "output/fields.hpp"
#include "show/document.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <ranges>
#include <set>

namespace ghost::output {
namespace {

namespace json = show::json;

constexpr int format_version = 1;
constexpr std::string_view version_key = "ghostlight_venue";

/// Before the keys are checked, since a newer version has others.
void check_version(const Fields& root) {
    if (!root.has(version_key)) {
        root.refuse("", root.has("ghostlight")
                            ? "this is a show, and not a venue"
                            : fmt::format(R"(this is not a venue: "{}": {} is missing)", version_key, format_version));
    }
    const double version = json::number(root[version_key]).value_or(0);
    if (version > format_version) {
        root.refuse(version_key, fmt::format("the venue needs a newer Ghostlight: it is in version {} of the format, "
                                             "and this one reads version {}",
                                             json::excerpt(root[version_key]), format_version));
    }
    if (version != format_version) {
        root.expect(version_key, fmt::format("the format's version, {}", format_version));
    }
}

DisplayName read_display(const Fields& output) {
    DisplayName name;
    if (json::is_object(output["display"])) {
        const Fields display = output.object("display", {"edid", "connector"});
        display.text("edid", name.edid);
        display.text("connector", name.connector);
    } else if (json::is_string(output["display"])) {
        output.text("display", name.connector);
    }
    if (output.has("display") && !name) {
        output.expect("display", R"(a connector, such as "HDMI-1", or {"edid": ...}; ghostlight displays lists them)");
    }
    return name;
}

Mesh read_mesh(const Fields& fields) {
    Mesh mesh;
    for (const auto& [key, side] : {std::pair("columns", &mesh.columns), {"rows", &mesh.rows}}) {
        fields.whole(key, *side, 2, most::mesh_side);
        if (*side == 0) {
            fields.expect(key, fmt::format("a number of points, from 2 to {}", most::mesh_side));
        }
    }
    fields.flag("smooth", mesh.smooth);
    if (!fields.has("points")) {
        return {};
    }
    const std::size_t count = std::size_t{mesh.columns} * mesh.rows;
    mesh.points = fields.points("points", count, count);
    return mesh;
}

std::vector<Mask> read_masks(const Fields& output) {
    std::vector<Mask> masks;
    std::size_t points = 0;
    for (const Fields& fields : output.list("masks", {"points", "feather", "invert"})) {
        Mask& mask = masks.emplace_back(fields.points("points", 3, most::mask_points));
        fields.number("feather", mask.feather, 0, 1);
        fields.flag("invert", mask.invert);
        if (points += mask.points.size(); points > most::mask_points) {
            output.refuse("masks", fmt::format("over the limit of {} points for one output", most::mask_points));
        }
    }
    return masks;
}

Blend read_blend(const Fields& fields) {
    Blend blend;
    for (int side = 0; const char* key : {"left", "top", "right", "bottom"}) {
        fields.number(key, blend.widths[side++], 0, 1);
    }
    fields.number("gamma", blend.gamma, 0.5, 4);
    fields.number("curve", blend.curve, 0.25, 8);
    return blend;
}

Output read_output(const Fields& outputs, const json::Member& member) {
    const Fields fields =
        outputs.member(member, {"display", "size", "position", "enabled", "source", "slice", "corners", "mesh", "masks",
                                "blend", "black_lift", "gain", "dither", "test_card"});
    Output output{.name = json::unquote(member.key), .display = read_display(fields)};
    if (output.name.empty()) {
        fields.refuse("", "an output needs a name");
    }
    if (const auto size = fields.pair("size", 1, limits::image_side, "[width, height]")) {
        output.size = {static_cast<std::uint32_t>(size->x), static_cast<std::uint32_t>(size->y)};
    }
    output.position = fields.pair("position", INT16_MIN, INT16_MAX, "[x, y]");
    fields.flag("enabled", output.enabled);
    fields.text("source", output.source);
    if (std::array<float, 4> slice{}; fields.numbers("slice", slice, 0, 1, "[left, top, width, height]")) {
        output.slice = {slice[0], slice[1], slice[2], slice[3]};
        if (std::min(slice[2], slice[3]) <= 0 || std::max(slice[0] + slice[2], slice[1] + slice[3]) > 1.001F) {
            fields.expect("slice", "[left, top, width, height], with some area, and inside the picture");
        }
    }
    fields.quad("corners", output.corners);
    if (fields.has("mesh")) {
        output.mesh = read_mesh(fields.object("mesh", {"columns", "rows", "points", "smooth"}));
    }
    output.masks = read_masks(fields);
    output.blend = read_blend(fields.object("blend", {"left", "top", "right", "bottom", "gamma", "curve"}));
    fields.number("black_lift", output.black_lift, 0, 0.5);
    if (std::array<float, 3> gain{}; fields.numbers("gain", gain, 0, 1, "[red, green, blue]")) {
        output.gain = {gain[0], gain[1], gain[2]};
    }
    fields.flag("dither", output.dither);
    fields.flag("test_card", output.test_card);
    return output;
}

void read_outputs(const Fields& outputs, Venue& venue) {
    if (outputs.members().size() > most::outputs) {
        outputs.refuse("", fmt::format("over the limit of {} outputs", most::outputs));
    }
    for (const json::Member& member : outputs.members()) {
        Output output = read_output(outputs, member);
        output.number = static_cast<std::uint32_t>(venue.outputs.size() + 1);
        for (const Output& other : venue.outputs) {
            if (output.display && output.display == other.display && output.enabled && other.enabled) {
                outputs.member(member, {}).refuse("display", fmt::format("\"{}\" has that display", other.name));
            }
        }
        venue.outputs.push_back(std::move(output));
    }
}

} // namespace

Size Output::own_size(Size picture) const {
    const glm::uvec2 pixels(
        glm::max(glm::round(glm::vec2(slice.z, slice.w) * glm::vec2(picture.width, picture.height)), 1.0F));
    return size.value_or(Size{pixels.x, pixels.y});
}

const Output& Venue::output(std::string_view name) const {
    Nearest nearest(name);
    for (const Output& each : outputs) {
        if (each.name == name) {
            return each;
        }
        nearest.offer(each.name);
    }
    fail("the venue has no output \"{:.80}\"{}", name, nearest.hint());
}

std::vector<std::string> Venue::sources() const {
    std::set<std::string> names(std::from_range, fixtures | std::views::transform(&Fixture::source));
    names.insert_range(outputs | std::views::filter(&Output::enabled) | std::views::transform(&Output::source));
    return {names.begin(), names.end()};
}

std::uint64_t Venue::lamp_order() const {
    std::uint64_t order = 1;
    for (const Fixture& fixture : fixtures) {
        order = hash(fixture.name, order + fixture.lamps.size());
    }
    return order;
}

bool looks_like_venue(std::string_view text) { return text.contains("\"ghostlight_venue\""); }

Venue parse_venue(std::string text, std::string_view file, show::Origin origin) {
    const std::size_t bytes = text.size();
    text.reserve(bytes + show::read_padding);
    show::Source source(text, file, origin);
    const std::string_view value = show::check_json(source, limits::json_depth);
    if (bytes > most::file_bytes) {
        source.refuse(value, fmt::format("the venue is over the limit of {} MiB", most::file_bytes >> 20));
    }
    check_version({source, value, "", {}});
    const Fields root(source, value, "", {version_key, "outputs", "fixtures", "dmx", "monitor"});
    Venue venue;
    root.flag("monitor", venue.monitor);
    read_outputs(root.object("outputs", {}), venue);
    read_fixtures(root, venue);
    return venue;
}

Venue read_venue(const std::filesystem::path& file) {
    return parse_venue(read_file(file, most::file_bytes, show::read_padding), file.native());
}

} // namespace ghost::output
