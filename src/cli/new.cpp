#include "base/json.hpp"
#include "cli/commands.hpp"
#include "show/document.hpp"

#include <nlohmann/json.hpp>

namespace ghost::cli {
namespace {

constexpr std::string_view starter = R"({
    "ghostlight": 1, "about": "Dots that swell once a bar. Try another count, colour or frequency.",
    "size": [1920, 1080], "fps": 60, "clock": {"tempo": 120}, "output": "glow", "nodes": {
    "turn": {"type": "time.lfo", "inputs": {"shape": "saw", "frequency": 0.01}},
    "seeds": {"type": "spread.phyllotaxis", "inputs": {"count": 600, "radius": 0.44, "phase": {"from": "turn"}}},
    "distance": {"type": "vector.length", "inputs": {"vector": {"from": "seeds"}}},
    "lag": {"type": "math.multiply", "inputs": {"a": {"from": "distance"}, "b": -3}},
    "wave": {"type": "time.lfo", "inputs": {"frequency": 0.25, "per": "beat", "phase": {"from": "lag"},
        "low": 0.006, "high": 0.026}},
    "colors": {"type": "color.gradient", "inputs": {"t": {"from": "distance"},
        "colors": [[1, 0.9, 0.6, 1], [1, 0.35, 0.3, 1], [0.25, 0.3, 0.9, 1]], "positions": [0, 0.22, 0.44]}},
    "background": {"type": "image.solid", "inputs": {"color": [0.02, 0.02, 0.07, 1]}},
    "dots": {"type": "image.shapes", "inputs": {"image": {"from": "background"}, "position": {"from": "seeds"},
        "size": {"from": "wave"}, "color": {"from": "colors"}}},
    "glow": {"type": "image.bloom", "inputs": {"image": {"from": "dots"}, "threshold": 0.3, "intensity": 0.6}}}})";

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
