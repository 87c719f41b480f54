#include "show/head.hpp"

#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "show/audio_settings.hpp"
#include "show/clock_settings.hpp"
#include "show/control_settings.hpp"
#include "show/guard_names.hpp"
#include "show/stray_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace ghost::show {
namespace {

using Members = std::vector<json::Member>;
using Keys = std::vector<std::string_view>;

constexpr int format_version = 1;
constexpr double least_rate = 0.001; ///< Of frames a second and of a budget's milliseconds.
constexpr double greatest_rate = 10000;

/// The keys of the object at `path`, if it is one that holds settings.
Keys known_keys(std::string_view path) {
    if (path.empty()) {
        return {"ghostlight", "nodes", "size", "fps", "output", "clock", "osc", "guard", "safe_image", "audio"};
    }
    return path == "osc"     ? Keys{"port", "bind"}
           : path == "audio" ? Keys{"output", "latency_ms", "delay_ms"}
           : path == "guard" ? Keys{"enabled", "budget_ms", "ladder", "preset"}
                             : Keys{};
}

std::string inner_path(std::string_view path, std::string_view key) {
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
}

std::optional<double> rate(std::string_view value) {
    const double number = json::number(value).value_or(0);
    return number >= least_rate && number <= greatest_rate ? std::optional(number) : std::nullopt;
}

bool is_path(std::string_view value) { return json::is_string(value) && !json::unquote(value).contains('\0'); }

std::string bad_rate(std::string_view key, std::string_view value) {
    return fmt::format(R"("{}" must be a number from {} to {}, not {})", key, least_rate, greatest_rate,
                       json::excerpt(value));
}

std::string_view required(Source& source, std::string_view root, const Members& members, std::string_view key,
                          std::string_view example) {
    const std::string_view value = json::find(members, key);
    if (!value.empty()) {
        return value;
    }
    for (const json::Member& member : members) {
        if (std::string warning = near_miss(json::unquote(member.key), {key}); !warning.empty()) {
            source.refuse(member.key, std::move(warning));
        }
    }
    source.refuse(root, fmt::format(R"(this is not a show: "{}": {} is missing)", key, example));
}

void check_version(Source& source, std::string_view value) {
    const double version = json::number(value).value_or(0);
    if (version > format_version) {
        source.refuse(value, fmt::format("the show needs a newer Ghostlight: it is in version {} of the format, "
                                         "and this one reads version {}",
                                         json::excerpt(value), format_version));
    }
    if (version != format_version) {
        source.refuse(value, fmt::format(R"("ghostlight" is the format's version and must be {}, not {})",
                                         format_version, json::excerpt(value)));
    }
}

Size read_size(Source& source, std::string_view value) {
    const Members sides = json::members(value);
    const auto side = [&](std::size_t index) {
        const double pixels =
            json::is_array(value) && sides.size() == 2 ? json::number(sides[index].value).value_or(0) : 0;
        if (pixels < 1 || pixels != std::floor(pixels)) {
            source.refuse(value, fmt::format(R"("size" must be two whole numbers of pixels, such as )"
                                             "[1920, 1080], not {}",
                                             json::excerpt(value)));
        }
        if (pixels > limits::image_side) {
            source.refuse(value, fmt::format(R"("size" is {}, over the limit of {} pixels a side)",
                                             json::excerpt(value), limits::image_side));
        }
        return static_cast<std::uint32_t>(pixels);
    };
    return {side(0), side(1)};
}

/// Why `value` is not one of the names, or nothing if it is.
std::string bad_name(std::string_view what, std::string_view value, std::span<const std::string_view> names) {
    const std::string name = json::is_string(value) ? json::unquote(value) : "";
    if (std::ranges::contains(names, name)) {
        return {};
    }
    Nearest nearest(name);
    std::ranges::for_each(names, [&](std::string_view known) { nearest.offer(known); });
    const std::string hint = nearest.hint();
    return fmt::format("there is no {} {}{}", what, json::excerpt(value),
                       hint.empty() ? fmt::format("; there are {}", fmt::join(names, ", ")) : hint);
}

std::string read_ladder(std::string_view value, std::vector<std::string>& ladder) {
    if (!json::is_array(value)) {
        return fmt::format(R"("ladder" must be a list of steps, such as ["render_scale_80"], not {})",
                           json::excerpt(value));
    }
    std::vector<std::string> steps;
    for (const json::Member& step : json::members(value)) {
        if (std::string fault = bad_name("step", step.value, guard_steps); !fault.empty()) {
            return fault;
        }
        if (std::ranges::contains(steps, json::unquote(step.value))) {
            return fmt::format(R"("ladder" names {} twice)", step.value);
        }
        steps.push_back(json::unquote(step.value));
    }
    ladder = std::move(steps);
    return {};
}

/// Returns what is wrong with the value, if anything is, and then leaves the setting as it was.
std::string read_guard(std::string_view key, std::string_view value, Settings::Guard& guard) {
    if (key == "ladder") {
        return read_ladder(value, guard.ladder);
    }
    if (key == "budget_ms") {
        guard.budget_ms = rate(value).value_or(guard.budget_ms);
        return rate(value) ? "" : bad_rate(key, value);
    }
    if (key == "preset") {
        std::string fault = bad_name("preset", value, render_presets);
        guard.preset = fault.empty() ? json::unquote(value) : guard.preset;
        return fault;
    }
    guard.enabled = value != "false";
    return value == "true" || value == "false"
               ? ""
               : fmt::format(R"("enabled" must be true or false, not {})", json::excerpt(value));
}

void read_settings(Source& source, Head& head, std::string_view path, const Members& members) {
    const Keys known = known_keys(path);
    if (path == "osc") {
        head.settings.control = std::make_shared<ControlSettings>();
    }
    // "notes" beside "nodes" is no slip of the hand.
    Keys absent = known;
    std::erase_if(absent, [&](std::string_view key) { return !json::find(members, key).empty(); });
    for (const auto& [written, value] : members) {
        const std::string key = json::unquote(written);
        const std::string name = inner_path(path, key);
        const auto report = [&](Problem::Kind kind, std::string message) {
            head.problems.push_back({.kind = kind, .line = source.line(written), .message = std::move(message)});
        };
        const auto expect = [&](bool right, std::string_view what) {
            if (!right) {
                report(Problem::Kind::error,
                       fmt::format(R"("{}" must be {}, not {})", key, what, json::excerpt(value)));
            }
            return right;
        };
        if (!std::ranges::contains(known, key)) {
            if (std::string warning = near_miss(key, absent); !warning.empty()) {
                report(Problem::Kind::warning, std::move(warning));
            }
        } else if (name == "size") {
            head.settings.size = read_size(source, value);
        } else if (name == "fps") {
            const auto fps = rate(value);
            if (!fps) {
                source.refuse(value, bad_rate(key, value));
            }
            head.settings.fps = *fps;
        } else if (name == "clock" && expect(json::is_object(value), "an object")) {
            read_clock(source, head, value);
        } else if (path == "osc") {
            ControlSettings control = *head.settings.control;
            if (std::string fault = control.read(key, value); !fault.empty()) {
                report(Problem::Kind::error, std::move(fault));
            }
            head.settings.control = std::make_shared<ControlSettings>(std::move(control));
        } else if (path == "audio") {
            if (std::string fault = read_audio(key, value, head.settings); !fault.empty()) {
                report(Problem::Kind::error, std::move(fault));
            }
        } else if (path == "guard") {
            if (std::string fault = read_guard(key, value, head.settings.guard); !fault.empty()) {
                report(Problem::Kind::error, std::move(fault));
            }
        } else if (name == "output" && expect(json::is_string(value), "the name of a node, in quotes")) {
            head.settings.output = json::unquote(value);
            head.settings.output_line = source.line(written);
        } else if (name == "safe_image" && expect(is_path(value), "the path of a PNG file, in quotes")) {
            head.settings.safe_image = json::unquote(value);
        } else if (!known_keys(name).empty() && expect(json::is_object(value), "an object")) {
            read_settings(source, head, name, json::members(value));
        }
    }
}

bool differ(std::string_view path, std::string_view a, std::string_view b) {
    const Keys known = known_keys(path);
    if (known.empty() || !json::is_object(a) || !json::is_object(b)) {
        return !json::equal(a, b);
    }
    const Members in_a = json::members(a);
    const Members in_b = json::members(b);
    return std::ranges::any_of(known, [&](std::string_view key) {
        return differ(inner_path(path, key), json::find(in_a, key), json::find(in_b, key));
    });
}

} // namespace

Head read_head(Source& source, std::string_view root, const Members& members) {
    if (!json::is_object(root)) {
        source.refuse(root, R"(a show must be an object, such as {"ghostlight": 1, "nodes": {}})");
    }
    check_version(source, required(source, root, members, "ghostlight", "1"));
    const std::string_view nodes = required(source, root, members, "nodes", "{}");
    if (!json::is_object(nodes)) {
        source.refuse(nodes, R"("nodes" must be an object that holds each node under its name)");
    }
    const std::size_t before = nodes.data() - root.data();
    Head head{.text = fmt::format("{}{{}}{}", root.substr(0, before), root.substr(before + nodes.size()))};
    read_settings(source, head, "", members);
    return head;
}

bool settings_differ(const Head& a, const Head& b) { return differ("", a.text, b.text); }

} // namespace ghost::show
