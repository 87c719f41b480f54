#include "stage.hpp"

#include "shader/compiler.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

std::string node(const Scratch& folder, std::string_view name, std::string_view type, const auto& shader) {
    folder.write(shader.file, shader.text);
    return fmt::format(R"("{}": {{"type": "{}", "inputs": {{"file": "{}"{}{}}}}},)", name, type, shader.file,
                       shader.inputs.empty() ? "" : ", ", shader.inputs);
}

std::string show(std::string_view nodes, int side) {
    return fmt::format(R"({{"ghostlight": 1, "size": [{0}, {0}], "fps": 10, "output": "look", "nodes": {{{1}
                        "quad": {{"type": "image.file", "inputs": {{"file": "quad.png"}}}}}}}})",
                       side, nodes);
}

} // namespace

testing::Matcher<Rgba> is_near(Rgba wanted) {
    const auto level = [&](int channel) {
        return testing::AllOf(testing::Ge(wanted[channel] - 1), testing::Le(wanted[channel] + 1));
    };
    return testing::ElementsAre(level(0), level(1), level(2), level(3));
}

Dialects::Dialects() {
    std::vector<std::uint32_t> pixels;
    pixels.reserve(64);
    for (int index = 0; index < 64; ++index) {
        pixels.push_back(
            std::array{0xff0000ffU, 0xff00ff00U, 0xffff0000U, 0xffffffffU}[index / 32 * 2 + index % 8 / 4]);
    }
    folder.write("quad.png", io::encode_png(std::as_bytes(std::span(pixels)), {8, 8}, false));
}

std::vector<io::Picture> Dialects::frames(const Case& shader, int count, std::string_view type) const {
    return render(folder, show(node(folder, "look", type, shader), 8), count, {"--alpha"});
}

void Dialects::expect_green(const std::vector<Case>& cases, int frame) const {
    ASSERT_LE(cases.size(), 12);
    std::string nodes;
    Case sheet{"sheet.frag"};
    std::string body;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        Case sized = cases[index]; // Or else it would have the size of a wired image.
        sized.inputs += fmt::format(R"({}"out_size": [16, 16])", sized.inputs.empty() ? "" : ", ");
        nodes += node(folder, sized.file.substr(0, sized.file.find('.')), "shader.pixel", sized);
        sheet.text += fmt::format("uniform sampler2D t{};\n", index);
        sheet.inputs += fmt::format(R"({}"t{}": {{"from": "{}"}})", index == 0 ? "" : ", ", index,
                                    cases[index].file.substr(0, cases[index].file.find('.')));
        body += fmt::format("if (int(gl_FragCoord.x) == {0}) gl_FragColor = texelFetch(t{0}, ivec2(8), 0);\n", index);
    }
    sheet.text += "void main() {" + body + "}";
    const auto results = render(folder, show(nodes + node(folder, "look", "shader.pixel", sheet), 16), frame + 1);
    for (std::uint32_t index = 0; index < cases.size(); ++index) {
        EXPECT_THAT(pixel(results.back(), index, 0), is_near(green)) << cases[index].file;
    }
}

std::string Dialects::refusal(const Case& shader) const {
    folder.write("show.json", show(node(folder, "look", "shader.pixel", shader), 8));
    const Finished finished = ghostlight(folder, {"render", "show.json", "--frames", "1"});
    EXPECT_EQ(finished.exit.code, 1) << shader.text;
    return finished.errors;
}

shader::Effect Dialects::load(const std::string& file, std::string_view text) const {
    static shader::Compiler compiler;
    return compiler.load(folder.write(file, text), {.name = file});
}

} // namespace ghost::test
