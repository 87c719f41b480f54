#pragma once

#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace ghost::test {

using Numbers = std::vector<int>;

/// `count` numbers from `first`, each taken modulo `modulus`.
Numbers counting(int first, int count, int step = 1, int modulus = 30);

testing::Matcher<Rgba> near(Rgba color, int tolerance = 2);

/// A folder of clips, and the shipped program playing the node "clip" at 32×32 and 30 frames a second.
class Cinema : public testing::Test {
protected:
    static constexpr Size size{32, 32};

    /// Runs Debian's ffmpeg in the folder, or the newer one of the toolchain. The arguments are split at spaces.
    Launch ffmpeg_launch(std::string_view arguments, bool newer = false) const;
    std::string ffmpeg(std::string_view arguments, bool newer = false) const;
    /// Writes frames of RGBA, and returns the arguments with which ffmpeg reads them.
    std::string source(int frames, const std::function<Rgba(int frame, int x, int y)>& color, Size of = size) const;
    /// The same for 30 frames, each the grey that `number_of` reads.
    std::string counter() const;
    static int number_of(const Rgba& color) { return (color[1] - 6) / 8; }

    static std::string show_of(std::string_view inputs, std::string_view others = "",
                               std::string_view type = "video.file");
    /// Starts a new program, held.
    void start(std::string_view show, std::vector<std::string> environment = {});
    /// Gives the node these inputs, starts the program if need be, and goes to position 0.
    void load(std::string_view inputs, std::string_view type = "video.file");
    void load_file(std::string_view file) { load(R"("file": ")" + std::string(file) + '"'); }
    void set(std::string_view input, const Json& value, std::string_view node = "clip");

    void step(int frames = 1) { host->call("clock_step", {{"frames", frames}}); }
    void locate(double seconds) { host->call("clock_locate", {{"seconds", seconds}}); }
    /// Steps, and returns the picture with its alpha.
    io::Picture next();
    /// Steps, and returns the number on each picture.
    Numbers watch(int frames);
    Rgba color() { return pixel(host->screenshot(), 16, 16); }
    Json pin(std::string_view name) { return host->call("pin_get", {{"pin", name}})["value"].at(0); }
    /// As "node: message" lines.
    std::string errors();
    /// The program's processes of this name.
    std::vector<int> processes(std::string_view name) const;

    Scratch folder;
    std::unique_ptr<McpClient> host;
};

} // namespace ghost::test
