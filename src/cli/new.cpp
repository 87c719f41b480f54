#include "base/json.hpp"
#include "cli/commands.hpp"
#include "show/document.hpp"

#include <nlohmann/json.hpp>

namespace ghost::cli {
namespace {

constexpr std::string_view starter = R"({"ghostlight": 1, "size": [1920, 1080], "fps": 60, "output": "out", "nodes": {
    "time": {"type": "time.clock"},
    "out": {"type": "image.solid", "inputs": {"color": [1, 0.5, 0]}}}})";

} // namespace

int new_show(const Arguments& arguments) {
    const std::filesystem::path file = std::filesystem::path(arguments.name) / "show.json";
    std::error_code error;
    if (std::filesystem::exists(std::filesystem::symlink_status(file, error))) {
        fail("{} already exists", file.string());
    }
    if (std::filesystem::create_directories(arguments.name, error); error) {
        fail("cannot make the folder {}: {}", arguments.name, error.message());
    }
    show::Document::parse(std::string(starter), file).save(file);
    fmt::println("{}", arguments.json ? to_text({{"show", file.string()}}) : "Wrote " + file.string());
    return 0;
}

} // namespace ghost::cli
