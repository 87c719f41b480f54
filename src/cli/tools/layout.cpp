#include "cli/tools/layout.hpp"

#include "base/files.hpp"
#include "show/json_text.hpp"
#include "show/operation.hpp"
#include "show/patch.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::cli::tools {
namespace {

namespace fs = std::filesystem;
using Unit = graph::Outline::Unit;

bool stays_inside(const fs::path& place) { return !place.empty() && *place.begin() != ".."; }

/// Whether a path has a ".." after a name, and so needs a folder that may hold nothing.
bool doubles_back(const fs::path& path) {
    const auto is_name = [](const fs::path& part) { return part != "." && part != ".."; };
    return std::ranges::contains(std::ranges::find_if(path, is_name), path.end(), "..");
}

/// Hands out names that differ even on a disk that ignores case.
class Names {
public:
    /// Returns false if it is taken.
    bool take(std::string name) {
        std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
        return taken_.insert(std::move(name)).second;
    }

    std::string take_like(const std::string& wanted) {
        std::string name = wanted;
        while (!take(name)) {
            name = fmt::format("{}-{}", wanted, ++repeats_[wanted] + 1);
        }
        return name;
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, int> repeats_;
};

class Planner {
public:
    explicit Planner(const Survey& survey)
        : survey_(survey), outline_(*survey.outline), mentions_(survey.named.mentions),
          root_(fs::path(survey.netlist.folder).lexically_normal()), real_root_(real_path(root_)),
          homes_(survey.named.files.size()), places_(mentions_.size()) {}

    Layout run() && {
        const fs::path show = survey_.document.file().filename();
        layout_.files[show] = {survey_.document.file()};
        unit_places_[outline_.scopes[0].unit] = show;
        place_inside();
        place_the_rest();
        place_needs();
        rewrite();
        return std::move(layout_);
    }

private:
    static fs::path path_of(const Mention& mention) { return fs::path(mention.base->folder) / *mention.text; }

    /// The subpatch that a mention opens, or null.
    const Unit* unit_of(const Mention& mention) const {
        const std::uint32_t inner =
            mention.spot.source == nullptr ? graph::none : outline_.items[mention.spot.item].inner;
        return inner == graph::none ? nullptr : outline_.scopes[inner].unit;
    }

    /// Empty if the file is not in the show's folder, by way of a link or otherwise.
    fs::path place_in_folder(const fs::path& path, const fs::path& real) const {
        fs::path written = path.lexically_normal().lexically_relative(root_);
        if (stays_inside(written) && real_path(root_ / written) == real) {
            return written;
        }
        const fs::path resolved = real.lexically_relative(real_root_);
        return stays_inside(resolved) ? resolved : fs::path();
    }

    void place_inside() {
        std::map<fs::path, fs::path> known;
        for (std::size_t index = 0; index < mentions_.size(); ++index) {
            const Mention& mention = mentions_[index];
            const auto [place, added] = known.try_emplace(path_of(mention));
            if (added) {
                place->second = place_in_folder(place->first, survey_.named.files[mention.file].real);
            }
            fs::path& home = homes_[mention.file];
            home = home.empty() ? place->second : home;
            // A subpatch is read once, so it has one place for its own paths to start from.
            places_[index] = unit_of(mention) == nullptr ? place->second : home;
        }
    }

    /// Files from one folder outside stay together, under their own names.
    void place_the_rest() {
        Names top;
        top.take(survey_.document.file().filename());
        std::ranges::for_each(places_, [&](const fs::path& place) { top.take(place.empty() ? "" : *place.begin()); });
        const fs::path outside = top.take_like("external");
        Names names;
        std::map<fs::path, fs::path> folders;
        for (std::size_t index = 0; index < mentions_.size(); ++index) {
            const NamedFile& file = survey_.named.files[mentions_[index].file];
            fs::path& home = homes_[mentions_[index].file];
            if (home.empty()) {
                const auto [folder, added] = folders.try_emplace(real_path(file.path.parent_path()));
                if (const std::string name = folder->first.filename(); added) {
                    folder->second = outside / names.take_like(name.empty() || !show::is_utf8(name) ? "files" : name);
                }
                home = folder->second / file.path.filename();
            }
            places_[index] = places_[index].empty() ? home : places_[index];
            if (!file.sequence) {
                layout_.files.try_emplace(places_[index], file.real);
            }
            if (const Unit* unit = unit_of(mentions_[index])) {
                unit_places_[unit] = home;
            }
        }
    }

    /// Only shows are rewritten, so what another file names has to lie beside it as it does now.
    void place_needs() {
        for (const auto& [mention, home] : std::views::zip(mentions_, places_)) {
            for (const Need& need : mention.needs) {
                const fs::path place = (home.parent_path() / need.path).lexically_normal();
                const fs::path& source = survey_.named.files[need.file].real;
                if (!stays_inside(place) || layout_.files.try_emplace(place, source).first->second.source != source) {
                    layout_.problems.push_back(mention.spot.problem(
                        outline_, fmt::format("{} needs {}, which has no place in the pack; move it beside that file",
                                              *mention.text, need.path.string())));
                }
            }
        }
    }

    std::string spell(const Mention& mention, const fs::path& place) const {
        const fs::path folder = unit_places_.at(mention.base).parent_path();
        const fs::path written(*mention.text);
        return (folder / written).lexically_normal() == place && !doubles_back(written)
                   ? written
                   : place.lexically_relative(folder);
    }

    /// The file that holds a mention's string, and the string's place in it.
    std::pair<const Unit*, std::string> locate(const Mention& mention) const {
        if (mention.spot.source == nullptr) {
            return {mention.base, std::string(mention.spot.setting)};
        }
        const std::uint32_t author = mention.spot.source->written_in;
        const show::Node& node = outline_.node(author);
        const show::Input& input = *mention.spot.source->input;
        const std::string path = show::path_to(show::path_to("/nodes", node.name) + "/inputs", input.name);
        return {&outline_.unit(author),
                input.list ? fmt::format("{}/{}", path, mention.text - input.strings.data()) : path};
    }

    void rewrite() {
        const std::set<const std::string_view*> texts = find_texts(outline_);
        std::map<const std::string_view*, std::string> spellings;
        std::map<const Unit*, std::vector<show::Operation>> edits;
        for (std::size_t index = 0; index < mentions_.size(); ++index) {
            const Mention& mention = mentions_[index];
            const std::string spelling = spell(mention, places_[index]);
            const auto [agreed, added] = spellings.try_emplace(mention.text, spelling);
            const bool changes = added && spelling != *mention.text;
            if (agreed->second != spelling || (changes && texts.contains(mention.text))) {
                layout_.problems.push_back(mention.spot.problem(
                    outline_,
                    fmt::format(
                        R"("{}" must become "{}" in the pack, but it is also used {}; give each use its own string)",
                        *mention.text, changes || agreed->second == *mention.text ? spelling : agreed->second,
                        changes ? "as text" : "from another folder")));
            } else if (changes) {
                auto [unit, pointer] = locate(mention);
                show::Operation edit{show::Operation::Kind::replace, std::move(pointer)};
                show::json::write_string(edit.value, spelling);
                edits[unit].push_back(std::move(edit));
                ++layout_.rewritten_paths;
            }
        }
        for (const auto& [unit, operations] : edits) {
            show::apply_patch(layout_.files.at(unit_places_.at(unit)).rewritten.emplace(*unit->document),
                              show::write_operations(operations));
        }
    }

    const Survey& survey_;
    const graph::Outline& outline_;
    const std::vector<Mention>& mentions_;
    fs::path root_;
    fs::path real_root_;
    std::vector<fs::path> homes_;  ///< For each file: its first place.
    std::vector<fs::path> places_; ///< For each mention.
    std::map<const Unit*, fs::path> unit_places_;
    Layout layout_;
};

} // namespace

Layout lay_out(const Survey& survey) { return Planner(survey).run(); }

} // namespace ghost::cli::tools
