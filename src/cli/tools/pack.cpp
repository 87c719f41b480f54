#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/tools/layout.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli {
namespace {

namespace fs = std::filesystem;
using namespace tools;

/// Lists every error, since each has to be mended before there can be a pack.
void refuse_errors(std::span<const show::Problem> problems) {
    std::string text;
    for (const show::Problem& problem : problems) {
        text += problem.kind == show::Problem::Kind::warning ? "" : '\n' + problem.text();
    }
    if (!text.empty()) {
        fail("nothing was packed:{}", text);
    }
}

std::vector<show::Problem> computed_paths(const Survey& survey, bool skipped) {
    std::vector<show::Problem> problems;
    std::set<const show::Input*> told;
    for (const Spot& spot : survey.named.computed) {
        if (told.insert(spot.source->input).second) {
            problems.push_back(spot.problem(
                *survey.outline,
                fmt::format("the path on this wire is computed as the show runs, so its files {}",
                            skipped ? "were left out"
                                    : "cannot be found; pick it from a list of strings, or pass --skip-computed"),
                skipped ? show::Problem::Kind::warning : show::Problem::Kind::error));
        }
    }
    return problems;
}

/// The folder appears in one step, or not at all. Returns the bytes in it.
std::uintmax_t write_folder(const Layout& layout, const fs::path& folder) {
    fs::create_directories(folder.parent_path());
    const TemporaryFolder temporary(folder.parent_path());
    const fs::path draft = temporary.path() / "pack"; // With ordinary permissions, which the temporary one lacks.
    std::uintmax_t bytes = 0;
    for (const auto& [place, file] : layout.files) {
        fs::create_directories((draft / place).parent_path());
        if (file.rewritten) {
            file.rewritten->save(draft / place);
        } else {
            fs::copy_file(file.source, draft / place);
        }
        bytes += fs::file_size(draft / place);
    }
    fs::rename(draft, folder); // It replaces nothing but an empty folder.
    return bytes;
}

} // namespace

int pack(const Arguments& arguments) {
    if (arguments.name.empty()) {
        throw Misuse("DIR is empty");
    }
    const fs::path folder = (real_path(arguments.name) / "").parent_path();
    if (fs::exists(fs::symlink_status(folder)) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
        fail("{} already exists; pack needs a new or empty folder", arguments.name);
    }
    const Survey survey(arguments.show);
    const std::vector<show::Problem> computed = computed_paths(survey, arguments.skip_computed);
    std::vector<show::Problem> problems = survey.problems;
    problems.append_range(computed);
    refuse_errors(problems);
    const Layout layout = lay_out(survey);
    refuse_errors(layout.problems);
    std::uintmax_t bytes = 0;
    try {
        bytes = write_folder(layout, folder);
    } catch (const fs::filesystem_error& error) {
        fail("cannot pack into {}: {} ({})", arguments.name, error.code().message(), error.path1().string());
    }
    Findings skipped;
    std::ranges::for_each(computed, [&](const show::Problem& problem) { skipped.add(problem); });
    fmt::print(stderr, "{}", skipped.text());
    const std::string show = fs::path(arguments.name) / survey.document.file().filename();
    if (!arguments.json) {
        finish(fmt::format("Wrote {}: {}, {}, {} rewritten\n", show, counted(layout.files.size(), "file"),
                           counted(bytes, "byte"), counted(layout.rewritten_paths, "path")));
    }
    Json files = Json::array();
    for (const auto& [place, file] : layout.files) {
        files.push_back({{"path", place}, {"source", file.source}});
    }
    finish(to_text({{"show", show},
                    {"files", files},
                    {"bytes", bytes},
                    {"rewritten_paths", layout.rewritten_paths},
                    {"skipped", skipped.json()["warnings"]}}) +
           '\n');
}

} // namespace ghost::cli
