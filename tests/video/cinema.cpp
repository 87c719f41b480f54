#include "cinema.hpp"

#include "base/error.hpp"
#include "cli/bench/subject.hpp"

#include <fmt/format.h>

#include <fstream>
#include <ranges>

namespace ghost::test {

Numbers counting(int first, int count, int step, int modulus) {
    Numbers numbers;
    for (int index = 0; index < count; ++index) {
        numbers.push_back((((first + (index * step)) % modulus) + modulus) % modulus);
    }
    return numbers;
}

testing::Matcher<Rgba> near(Rgba color, int tolerance) {
    const auto channel = [&](int index) {
        return testing::AllOf(testing::Ge(color[index] - tolerance), testing::Le(color[index] + tolerance));
    };
    return testing::ElementsAre(channel(0), channel(1), channel(2), channel(3));
}

Launch Cinema::ffmpeg_launch(std::string_view arguments, bool newer) const {
    Launch launch{.arguments = {newer ? NEW_FFMPEG : "/usr/bin/ffmpeg", "-v", "error", "-y"}, .folder = folder.path()};
    for (const auto word : std::views::split(arguments, ' ')) {
        if (!word.empty()) {
            launch.arguments.emplace_back(std::from_range, word);
        }
    }
    return launch;
}

std::string Cinema::ffmpeg(std::string_view arguments, bool newer) const {
    const Finished finished = run_process(ffmpeg_launch(arguments, newer), std::chrono::minutes(2));
    if (finished.exit.code != 0) {
        fail("ffmpeg {}: {}", arguments, finished.errors);
    }
    return finished.output;
}

std::string Cinema::source(int frames, const std::function<Rgba(int, int, int)>& color, Size of) const {
    std::string bytes;
    for (int frame = 0; frame < frames; ++frame) {
        for (std::uint32_t at = 0; at < of.area(); ++at) {
            for (const int channel : color(frame, static_cast<int>(at % of.width), static_cast<int>(at / of.width))) {
                bytes += static_cast<char>(channel);
            }
        }
    }
    folder.write("source.rgba", bytes);
    return fmt::format("-f rawvideo -pix_fmt rgba -s {}x{} -r 30 -i source.rgba ", of.width, of.height);
}

std::string Cinema::counter() const {
    return source(30,
                  [](int frame, int, int) { return Rgba{10 + (8 * frame), 10 + (8 * frame), 10 + (8 * frame), 255}; });
}

std::string Cinema::show_of(std::string_view inputs, std::string_view others, std::string_view type) {
    return fmt::format(R"({{"ghostlight": 1, "size": [32, 32], "fps": 30, "output": "clip", "nodes": {{)"
                       R"("clip": {{"type": "{}", "inputs": {{{}}}}}{}{}}}}})",
                       type, inputs, others.empty() ? "" : ",", others);
}

void Cinema::start(std::string_view show, std::vector<std::string> environment) {
    host = nullptr;
    folder.write("show.json", show);
    host = std::make_unique<McpClient>(folder, std::vector<std::string>{"show.json", "--offscreen", "--paused"},
                                       std::move(environment));
}

void Cinema::load(std::string_view inputs, std::string_view type) {
    if (!host) {
        start(show_of(inputs, "", type));
        return;
    }
    // By way of another type, which clears the node's state.
    host->patch(R"([{"op": "add", "path": "/nodes/clip", "value": {"type": "image.solid"}}])");
    step();
    host->patch(fmt::format(R"([{{"op": "add", "path": "/nodes/clip", "value": {{"type": "{}", "inputs": {{{}}}}}}}])",
                            type, inputs));
    locate(0);
}

void Cinema::set(std::string_view input, const Json& value, std::string_view node) {
    host->patch(
        fmt::format(R"([{{"op": "add", "path": "/nodes/{}/inputs/{}", "value": {}}}])", node, input, value.dump()));
}

io::Picture Cinema::next() {
    step();
    return host->screenshot({{"alpha", true}});
}

Numbers Cinema::watch(int frames) {
    Numbers numbers;
    while (std::ssize(numbers) < frames) {
        step();
        numbers.push_back(number_of(color()));
    }
    return numbers;
}

std::string Cinema::errors() {
    std::string text;
    for (const Json status = host->call("status"); const Json& error : status["errors"]) {
        text += fmt::format("{}: {}\n", error["node"].get<std::string>(), error["message"].get<std::string>());
    }
    return text;
}

std::vector<int> Cinema::processes(std::string_view name) const {
    std::vector<int> found;
    for (const cli::bench::Usage usage = cli::bench::usage_of(host->process_id());
         const int id : usage.cpu_seconds | std::views::keys) {
        if (std::string called; std::ifstream(fmt::format("/proc/{}/comm", id)) >> called && called == name) {
            found.push_back(id);
        }
    }
    return found;
}

} // namespace ghost::test
