#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/edit.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace ghost::cli {

std::filesystem::path editor_program() {
    const std::filesystem::path program = program_file().replace_filename("ghostlight-editor");
    if (std::error_code unknown; !std::filesystem::exists(program, unknown)) {
        fail("this installation has no editor: {} is missing. The full package has it", program.string());
    }
    return program;
}

int edit(const Arguments& arguments) {
    std::vector<std::string> words{editor_program(), "edit", arguments.show, "--gpu", arguments.gpu};
    for (const std::string& folder : arguments.plugin_folders) {
        words.insert(words.end(), {"--plugins", folder});
    }
    if (arguments.size) {
        words.insert(words.end(), {"--size", fmt::format("{}x{}", arguments.size->width, arguments.size->height)});
    }
    if (arguments.offscreen) {
        words.emplace_back("--offscreen");
    }
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    execv(pointers[0], pointers.data());
    fail_errno("cannot start {}", words[0]);
}

} // namespace ghost::cli
