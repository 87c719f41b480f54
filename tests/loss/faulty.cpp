#include "faulty.hpp"

#include "base/files.hpp"
#include "engine/board.hpp"
#include "engine/gpu_checkpoint_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <ranges>
#include <thread>

namespace ghost::test {

const std::string_view feedback_show = R"({"ghostlight": 1, "size": [64, 36], "output": "soft", "nodes": {
  "light": {"type": "image.solid", "inputs": {"color": [1, 0.5, 0.25, 1]}},
  "past": {"type": "image.feedback", "inputs": {"image": {"from": "mix"}}},
  "mix": {"type": "image.blend", "inputs": {"a": {"from": "past"}, "b": {"from": "light"}, "opacity": 0.004, "mode": "add"}},
  "soft": {"type": "image.blur", "inputs": {"image": {"from": "mix"}, "sigma": 1}}}})";

const std::string_view still_show = R"({"ghostlight": 1, "size": [64, 36], "output": "soft", "nodes": {
  "file": {"type": "image.file", "inputs": {"file": "tile.png"}},
  "flip": {"type": "image.invert", "inputs": {"image": {"from": "file"}}},
  "soft": {"type": "image.blur", "inputs": {"image": {"from": "flip"}, "sigma": 1}}}})";

Faults::Faults(std::string_view show) {
    folder.write("show.json", show);
    std::vector<std::byte> pixels;
    for (int index = 0; index < 16 * 16; ++index) {
        pixels.insert(pixels.end(), {std::byte(index), std::byte(index * 7), std::byte(40), std::byte(255)});
    }
    folder.write("tile.png", io::encode_png(pixels, {16, 16}, false));
    set("");
}

void Faults::set(std::string_view rules) {
    folder.write("faults.log", "");
    write_file(folder / "faults", fmt::format("# {}\n{}\n", ++serial_, rules), Durability::crash);
}

int Faults::fired() const {
    const std::string log = read_file(folder / "faults.log", SIZE_MAX);
    return static_cast<int>(std::ranges::count_if(std::views::split(log, '\n'),
                                                  [](auto line) { return std::string_view(line).contains("failed"); }));
}

std::vector<std::string> Faults::environment(std::vector<std::string> more) const {
    const char* others = std::getenv("VK_ADD_LAYER_PATH"); // NOLINT(concurrency-mt-unsafe): only main sets variables
    more.push_back(
        fmt::format("VK_ADD_LAYER_PATH={}:{}", (program_file().parent_path() / "loss/layer").string(), others));
    more.emplace_back("VK_INSTANCE_LAYERS=VK_LAYER_GHOSTLIGHT_faults");
    more.push_back("FAULT_FILE=" + (folder / "faults").string());
    return more;
}

int difference(const std::string& first, const std::string& second) {
    const io::Picture one = io::decode_png(first, "first");
    const io::Picture other = io::decode_png(second, "second");
    int largest = one.size == other.size ? 0 : 255;
    for (const auto [ours, theirs] : std::views::zip(one.bytes(), other.bytes())) {
        largest = std::max(largest, std::abs(static_cast<int>(ours) - static_cast<int>(theirs)));
    }
    return largest;
}

Faulty::Faulty(std::string_view show, const std::vector<std::string>& arguments, std::vector<std::string> variables)
    : Faults(show), client(folder, arguments, environment(std::move(variables))) {}

void Faulty::await_checkpoint() {
    const Json now = status();
    const int descriptor = first_passed_descriptor + 1 + static_cast<int>(engine::Board::Part::gpu_checkpoint);
    const std::string file = fmt::format("/proc/{}/fd/{}", now["engine_pid"].get<int>(), descriptor);
    SharedMemory memory{Descriptor(open(file.c_str(), O_RDWR | O_CLOEXEC))};
    engine::CheckpointStore store(memory);
    ASSERT_TRUE(eventually([&] { return store.moment().held && store.moment().frames_run == now["frame"]; }));
}

void Faulty::kill_engine() {
    const Json before = status();
    ASSERT_GT(before["engine_pid"], 0);
    kill(before["engine_pid"], SIGKILL);
    ASSERT_TRUE(eventually([&] {
        const Json now = status();
        return now["restarts"] > before["restarts"] && now["gpu"]["state"] == "ok";
    }));
}

} // namespace ghost::test
