#include "shader/compiler.hpp"
#include "stage.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

TEST_F(Dialects, RenderNamesTheUsersOwnLineAndColumn) {
    EXPECT_THAT(refusal({"looks/a.fs",
                         "/*{\r\n\"INPUTS\": []\r\n}*/\r\nvoid main() {\r\n/* \xc3\xa9 */ gl_FragColor = tyop;\r\n}"}),
                HasSubstr("looks/a.fs:5:24: 'tyop' : undeclared identifier"));
}

TEST_F(Dialects, EachMistakeHasItsPlaceAndCause) {
    folder.write("lib.glsl", "\nint f() { return tyop; }");
    std::string bomb = "#define M0 x\n";
    for (int level = 1; level < 40; ++level) {
        bomb += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    }
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"void main() {\n  float x = 1.\n  x++;\n}", "a.fs:3:3: syntax error at 'x'"},
        {"void main() {\n  float x = 1.;\n", "a.fs:2:15: syntax error at the end of the file"},
        {"float f(float x) { return x; }\nvoid main() {\n f(1., 2.);\n}", "a.fs:3:2: 'f' : no matching"},
        {"void main() {\n  float sample;\n  sample = vec2(1);\n}", "a.fs:3:10: 'assign'"},
        {"#define F(x) x + 1.\nvoid main() {\n  F(\n  tyop);\n}", "a.fs:4:3: 'tyop'"},
        {"uniform vec2 a = tyop;\nvoid main() {}", "a.fs:1:18: 'tyop'"},
        {"uniform float a\nuniform float b;\nvoid main() {}", "a.fs:2:1: syntax error at 'uniform'"},
        {"void mainImage(out vec4 o, vec2 p) {\n o = texture(iChannel0, p);\n o = texture(iChannel0, 1);\n}",
         "a.fs:3:6: 'texture'"},
        {"void main() {}\nvoid main() {}", "a.fs:2:"},
        {"float f();\nvoid main() { f(); }", "No function definition"},
        {"#include \"lib.glsl\"\nvoid main() {}", "lib.glsl:2:18: 'tyop'"},
        {"\n#include \"none.glsl\"", "a.fs:2:2: there is no file none.glsl"},
        {"void main() { \xe2\x88\x92 }", "a.fs:1:15: unexpected '\xe2\x88\x92'"},
        {"\n#if 1\nvoid main() {}", "a.fs:2:2: this #if has no #endif"},
        {"#if 1 +\n#endif", "a.fs:1:2: the condition"},
        {"#error not yet", "a.fs:1:2: #error not yet"},
        {"#define F(a) a\nF(1, 2)", "a.fs:2:1: macro 'F' takes 1 arguments, not 2"},
        {bomb + "M39", "macros make more than 4000000 tokens"},
        {"/*{\n\"INPUTS\" [] }*/", "a.fs:2:10: the JSON lacks a ':'"},
        {"/*{\"INPUTS\": " + std::string(300, '[') + "*/", "nested more than 256 deep"},
        {"uniform float big[9999]; void main() {}", "the limit is 65536"},
        {"uniform sampler2D many[2]; void main() {}", "'many' is an array of textures"},
        {"", "a.fs:1:1: the shader has no function main"},
        {std::string("\xff\xfev\0o\0", 6), "UTF-16"},
    };
    for (const auto& [text, message] : mistakes) {
        const std::string source(text);
        EXPECT_THAT([&] { load("a.fs", source); },
                    ThrowsMessage<shader::LoadError>(AllOf(HasSubstr(message), Not(HasSubstr("ghost")))))
            << text;
    }
}

} // namespace
} // namespace ghost::test
