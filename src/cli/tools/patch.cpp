#include "show/patch.hpp"

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "cli/commands.hpp"
#include "cli/tools/heap.hpp"
#include "cli/tools/output.hpp"
#include "engine/checker.hpp"
#include "graph/link.hpp"
#include "nodes/registry.hpp"
#include "show/json_text.hpp"
#include "show/operation.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <future>
#include <ranges>

namespace ghost::cli {
namespace {

using namespace tools;

/// Takes pipes as well as files, and stops once the text is too long for a patch.
std::string read_patch(const std::string& file, std::string_view name) {
    const Descriptor input(file == "-" ? dup(STDIN_FILENO) : open(file.c_str(), O_RDONLY | O_CLOEXEC));
    std::string text;
    std::array<char, 1 << 16> block{};
    ssize_t got = input ? 1 : -1;
    while (got > 0 && text.size() <= limits::show_bytes) {
        got = read(input.get(), block.data(), block.size());
        text.append(block.data(), std::max<ssize_t>(got, 0));
    }
    if (got < 0) {
        fail_errno("cannot read {}", name);
    }
    return text;
}

/// Makes patches to one show take turns, so that none undoes another. The lock is on the folder, since saving replaces
/// the file.
Descriptor take_turn(const std::filesystem::path& show) {
    Descriptor folder(open(real_path(show).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(folder.get(), LOCK_EX);
    return folder;
}

void refuse_new_errors(const show::Document& before, const show::Document& after) {
    graph::Library library(graph::Declarations::Rule::reading);
    // Where there is no error there is no new one, and the old show need not be linked.
    if (std::ranges::contains(graph::link(after, nodes::registry(), library).problems, show::Problem::Kind::error,
                              &show::Problem::kind)) {
        engine::Checker(before, library).follow(after);
    }
}

std::string describe(const Arguments& arguments, std::string_view changes) {
    const std::vector<show::Operation> operations = show::read_operations(changes, "");
    std::string out;
    for (const show::Operation& operation : operations | std::views::take(most_listed)) {
        out += fmt::format("  {} {}{}\n", operation.name(), operation.path,
                           operation.has_value() ? ' ' + show::json::excerpt(operation.value) : "");
    }
    return fmt::format("{}: {}{}\n{}{}", arguments.show, counted(operations.size(), "change"),
                       arguments.dry_run ? " would be made; nothing was written" : "", out,
                       and_the_rest(operations.size(), "change"));
}

} // namespace

int patch(const Arguments& arguments) {
    prepare_heap({arguments.show});
    const std::string name = arguments.second_file == "-" ? "standard input" : arguments.second_file;
    const std::string text = read_patch(arguments.second_file, name);
    const Descriptor turn = take_turn(arguments.show);
    const show::Document before = show::Document::read(arguments.show);
    show::Document after = before;
    const show::Change change = show::apply_patch(after, text, {.file = name});
    const bool saving = !arguments.dry_run && change.inverse != "[]";
    auto checked = std::async(std::launch::async, refuse_new_errors, before, after);
    const std::string changes = show::diff(before, after);
    const std::string output = arguments.json ? fmt::format("{{\"saved\":{},\"changes\":{}}}\n", saving, changes)
                                              : describe(arguments, changes);
    checked.get();
    if (saving) {
        after.save(arguments.show);
    }
    finish(output);
}

int diff(const Arguments& arguments) {
    prepare_heap({arguments.show, arguments.second_file});
    auto reading = std::async(std::launch::async, show::Document::read, arguments.second_file);
    const show::Document from = show::Document::read(arguments.show);
    const show::Document to = reading.get();
    finish(show::diff(from, to) + '\n');
}

} // namespace ghost::cli
