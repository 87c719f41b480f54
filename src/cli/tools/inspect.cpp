#include "cli/commands.hpp"
#include "cli/tools/heap.hpp"
#include "cli/tools/survey.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace ghost::cli {
namespace {

using namespace tools;
using Counts = std::unordered_map<std::string_view, std::size_t>;

/// The most frequent first.
Json to_json(const Counts& counts) {
    std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
    std::ranges::sort(
        sorted, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
    Json::object_t object;
    for (auto& [name, count] : sorted) {
        object.Container::emplace_back(std::move(name), count); // The map's own would search for the key first.
    }
    return object;
}

std::string shown_path(const Survey& survey, const std::filesystem::path& path) {
    std::string_view text = path.native();
    text.remove_prefix(text.starts_with(survey.netlist.folder) ? survey.netlist.folder.size() : 0);
    return std::string(text);
}

Json describe_files(const Survey& survey) {
    std::vector<std::size_t> uses(survey.named.files.size());
    std::ranges::for_each(survey.named.mentions, [&](const Mention& mention) {
        ++uses[mention.file];
        std::ranges::for_each(mention.needs, [&](const Need& need) { ++uses[need.file]; });
    });
    Json files = Json::array();
    for (const auto& [file, count] : std::views::zip(survey.named.files, uses)) {
        files.push_back({{"path", shown_path(survey, file.path)},
                         {"exists", file.fault.empty()},
                         {"bytes", file.bytes},
                         {"uses", count}});
    }
    return files;
}

Json describe_subpatches(const Survey& survey) {
    Json subpatches = Json::array();
    std::map<const graph::Outline::Unit*, std::size_t> rows;
    for (const graph::Outline::Scope& scope : survey.outline->scopes | std::views::drop(1)) {
        const show::Document& document = *scope.unit->document;
        const auto [row, added] = rows.try_emplace(scope.unit, subpatches.size());
        if (added) {
            subpatches.push_back({{"path", shown_path(survey, std::filesystem::absolute(document.file()))},
                                  {"nodes", document.size()},
                                  {"uses", 0U}});
        }
        ++subpatches[row->second]["uses"].get_ref<Json::number_unsigned_t&>();
    }
    return subpatches;
}

/// What runs on every frame, and so what a frame costs.
Json describe_motion(const graph::Netlist& netlist) {
    std::size_t moving = 0;
    Counts sources;
    for (const graph::Netlist::Node& node : netlist.nodes) {
        if (node.moving && node.type == netlist.entries[node.entry].type) { // Not a conversion on a wire.
            ++moving;
            if (node.type->timed || node.type->paced || node.type->late) {
                ++sources[node.type->name];
            }
        }
    }
    const std::uint32_t last = netlist.output == graph::none ? graph::none : netlist.values[netlist.output].node;
    return {{"nodes", moving},
            {"output", last != graph::none && netlist.nodes[last].moving},
            {"sources", to_json(sources)}};
}

Json describe(const Survey& survey) {
    const show::Settings& settings = survey.document.settings();
    Counts types;
    std::size_t wires = 0;
    for (std::size_t index = 0; index < survey.document.size(); ++index) {
        const show::Node& node = survey.document.node(index);
        ++types[node.type];
        for (const show::Input& input : node.inputs) {
            wires += input.form == show::Input::Form::wires ? input.strings.size() : 0;
        }
    }
    Json computed = Json::array();
    for (const Spot& spot : survey.named.computed) {
        const show::Problem place = spot.problem(*survey.outline, "");
        computed.push_back(place.node + '.' + place.pin);
    }
    return {{"show", survey.document.file()},
            {"size", {settings.size.width, settings.size.height}},
            {"fps", settings.fps},
            {"tempo", settings.tempo},
            {"output", settings.output.empty() ? Json() : Json(settings.output)},
            {"nodes", survey.document.size()},
            {"expanded_nodes", survey.netlist.entries.size()},
            {"wires", wires},
            {"types", to_json(types)},
            {"moving", describe_motion(survey.netlist)},
            {"subpatches", describe_subpatches(survey)},
            {"files", describe_files(survey)},
            {"computed_paths", computed}};
}

/// A heading, and `row(key, value)` for the first members of an object or a list.
std::string section(std::string_view heading, const Json& members, std::string_view noun,
                    const std::function<std::string(const std::string&, const Json&)>& row) {
    std::string out = members.empty() ? "" : fmt::format("\n{}\n", heading);
    for (std::size_t rows = 0; const auto& [key, value] : members.items()) {
        out += ++rows <= most_listed ? fmt::format("  {}\n", row(key, value)) : "";
    }
    return out + and_the_rest(members.size(), noun);
}

std::string as_text(const Survey& survey, const Json& summary) {
    const show::Settings& settings = survey.document.settings();
    const Json& moving = summary["moving"];
    std::string out = fmt::format(
        "{}: {}x{} at {} fps, tempo {}\n{} ({} with subpatches expanded), {}\n{}; {} can change from frame to frame\n",
        survey.document.file().string(), settings.size.width, settings.size.height, settings.fps, settings.tempo,
        counted(summary["nodes"], "node"), survey.netlist.entries.size(), counted(summary["wires"], "wire"),
        settings.output.empty()
            ? "No output"
            : fmt::format(R"(The output "{}" {})", settings.output, moving["output"] ? "moves" : "is still"),
        counted(moving["nodes"], "node"));
    const auto count_row = [](const std::string& type, const Json& count) {
        return fmt::format("{:>7}  {}", count.get<std::size_t>(), type);
    };
    out += section("Types", summary["types"], "type", count_row);
    out += section("Moved by", moving["sources"], "type", count_row);
    out += section("Subpatches", summary["subpatches"], "file", [](const std::string&, const Json& file) {
        return fmt::format("{}: {}, {}", file.value("path", ""), counted(file["nodes"], "node"),
                           counted(file["uses"], "use"));
    });
    out += section("Files", summary["files"], "file", [](const std::string&, const Json& file) {
        return fmt::format("{}: {}, {}", file.value("path", ""),
                           file["exists"] ? counted(file["bytes"], "byte") : "missing", counted(file["uses"], "use"));
    });
    return out + section("Paths that are computed as the show runs", summary["computed_paths"], "path",
                         [](const std::string&, const Json& pin) { return pin.get<std::string>(); });
}

} // namespace

int inspect(const Arguments& arguments) {
    prepare_heap({arguments.show});
    const Survey survey(arguments.show);
    Json summary = describe(survey);
    if (arguments.json) {
        summary.update(survey.findings().json());
        finish(to_text(summary) + '\n');
    }
    finish(as_text(survey, summary) + (survey.problems.empty() ? "\nNo problems\n" : '\n' + survey.findings().text()));
}

} // namespace ghost::cli
