// One shader for each habit that GLSL's hosts tolerate.
#include "stage.hpp"

namespace ghost::test {
namespace {

using namespace std::string_literals;

/// A shader that is green if `condition` holds after `statements`.
std::string checks(const std::string& globals, const std::string& statements, const std::string& condition) {
    return globals + "\nvoid main() {\n" + statements + "\ngl_FragColor = (" + condition +
           ") ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);\n}\n";
}

TEST_F(Dialects, OldAndEmbeddedVersionsRun) {
    const std::string wired = R"("tex": {"from": "quad"})";
    expect_green({
        {"v100.frag", checks("#version 100\nprecision mediump float;\nvarying lowp vec2 uv;", "", "uv.x > 0.5")},
        {"late.frag", checks("// first\nfloat x = 1.;\n#version 120\n#extension GL_NO_such : require", "", "x == 1.")},
        {"es3.frag", "#version 300 es\nprecision highp float;\nout vec3 c;\n#if defined(GL_ES) && __VERSION__ >= 300\n"
                     "void main() { c = vec3(0, 1, 0); }\n#endif"},
        {"outputs.frag", "#version 330\nlayout(location = 1) out vec4 b;\nlayout(location = 0) out vec4 a;\n"
                         "void main() { b = vec4(1); a = vec4(0, 1, 0, 1); }"},
        {"data.frag", "void main() { gl_FragData[0] = vec4(0, 1, 0, 1); gl_FragData[1] = vec4(1); }"},
        {"fixed.frag", checks("", "", "gl_TexCoord[0].s > 0.5 && gl_Color.a == 1. && gl_FrontFacing")},
        {"reads.frag",
         checks("uniform sampler2D tex;", "vec2 p = vec2(0.1, 0.9);",
                "distance(texture2D(tex, p) + texture2DLodEXT(tex, p, 0.) + texture2DProj(tex, vec3(p, 1)), vec4(3, 0, "
                "0, 3)) < 0.01"),
         wired},
        {"rect.frag",
         checks("uniform sampler2DRect tex;", "",
                "texture2DRect(tex, vec2(6.5, 6.5)).r < 0.01 &&"
                "texture(tex, vec2(1.5, 1.5)).b > 0.99"),
         wired},
        {"converts.frag", checks("float half_of(float x) { return x / 2; }", "float y = 3;", "pow(half_of(4), 2) > y")},
    });
}

TEST_F(Dialects, AVariableInALoopStartsAtZeroOnEachRound) {
    expect_green({
        {"counters.frag", checks("", "int n; for (int i; i < 3; i++) for (int j; j < 3; j++) n++;", "n == 9")},
        {"sums.frag", checks("",
                             "struct S { float a, b; }; vec2 all; for (int i = 0; i < 3; i++) {"
                             "vec2 one = vec2(1), sum; sum += one; all += sum; }",
                             "all.x == 3.")},
    });
}

TEST_F(Dialects, NamesThatBecameKeywordsOrBuiltInsAreTheShadersOwn) {
    expect_green({
        {"keywords.frag",
         checks("uniform float filter; float smooth(float input) { return input * 2.; }",
                "float sample = 1., buffer = 2., half = 3., uint = 4., sampler = 5.;",
                "smooth(sample + buffer + half + uint + sampler + filter) == 32."),
         R"("filter": 1)"},
        {"members.frag", checks("struct patch { float active, length; };", "patch p = patch(1., 2.); patch q = p;",
                                "q.active + q.length == length(vec2(3, 0))")},
        {"texture.frag", checks("uniform sampler2D texture;", "", "texture2D(texture, vec2(0.9)).g > 0.99"),
         R"("texture": {"from": "quad"})"},
        {"own.frag", checks("float round(float x) { return 7.; } mat2 inverse(mat2 m) { return m; }", "",
                            "round(0.2) == 7. && inverse(mat2(2))[0][0] == 2. && round(vec2(0.8)).x == 1.")},
        {"overloads.frag", checks("float max(float a, float b, float c) { return max(max(a, b), c); }", "",
                                  "max(max(vec2(1), 2.).x, 5., max(3., 4)) == 5.")},
        {"wraps.frag", checks("uniform sampler2D t; vec4 texture(sampler2D s, vec2 p) { return texture2D(s, p) + 1.; }",
                              "", "texture(t, vec2(0)).x == 1.")},
        {"spaces.frag", checks("float noise(float x) { return x; }", "float noise = noise(2.), step = step(0., 1.);",
                               "noise(noise) + step(0., step) == 3.")},
        {"swizzle.frag", checks("float x(vec2 p) { return p.x; }", "float x = 2.;", "x(vec2(x)) == 2.")},
        {"modern.frag", checks("flat in int id;", "uint u = 3u; switch (u) { default: u++; }", "u == 4u && id == 0")},
    });
}

TEST_F(Dialects, LooseScopesInitialisersAndReturnsRun) {
    expect_green({
        {"globals.frag",
         checks("uniform float k; float a = k * 2.; float f() { return 1.; }\n"
                "const float b = a + f(); const float c = b; const int n = 2; float list[n];",
                "", "c == 7. && list.length() == 2"),
         R"("k": 3)"},
        {"returns.frag", checks("float f(float x) { if (x > 1.) return 2.; } vec2 g() { }", "",
                                "f(0.) == 0. && f(3.) == 2. && g() == vec2(0)")},
        {"writes.frag",
         checks("uniform float k; varying vec2 uv; void twice(inout float x) { x *= 2.; }",
                "k += 1.; twice(k); uv = vec2(5); gl_FragCoord.x = 1.;", "k + uv.x + gl_FragCoord.x == 8.")},
        {"scopes.frag",
         checks("float f(float x) { float x = 2.; return x; }",
                "float sum = 0.; for (int i = 0; i < 3; i++) { float i = 2.; sum += i; }", "f(1.) + sum == 8.")},
        {"unset.frag", checks("float total;", "vec3 v; total += v.x + 1.;", "total == 1.")},
    });
}

TEST_F(Dialects, FilesRunAsEditorsSaveThem) {
    expect_green({
        {"bom.frag", checks("\xef\xbb\xbf#define A \\\r\n 1\r\n", "", "A == 1")},
        {"cr.frag", checks("// old Mac\r#define A 1\rint b = A;\r", "", "b == 1")},
        {"latin.frag", checks("// caf\xe9 \xa9\nint\xa0x = 1; /* \xff\xfe */", "", "x == 1")},
        {"blanks.frag", checks("int\xc2\xa0x\xe2\x80\x8b = 1;", "", "x == 1") + "\0\0\x1a"s},
        {"art.frag", checks("// /\\_/\\\nint x = 1;", "", "x == 1")},
        {"golf.glsl", "void mainImage(out vec4 o, vec2 p) { o = vec4(0, 1, 0, 1); // \\\no = vec4(1);\n}"},
    });
}

TEST_F(Dialects, MacrosExpandAsInC) {
    expect_green({
        {"nested.frag", checks("#define F(x) (x + G)\n#define G 1\n#define CALL F", "", "F(F(1)) + CALL(0) == 4")},
        {"self.frag", checks("int a = 1;\n#define a (a + 1)\n#define ID(x) x", "", "ID(a) == 2")},
        {"paste.frag",
         checks("#define V(n) vec##n\n#define J(a, b) a##b", "int xy = 2;", "V(2)(J(x, y)).y == J(, 2.)")},
        {"again.frag", checks("#define A 1\nint b = A;\n#define A 2\n#undef B", "", "A + b == 3 && __LINE__ == 7")},
        {"branches.frag",
         checks("#if 0\n#if 1\n#else\nit's @ prose\n#endif\n#elif NONE || 1 + 2 * 3 == 7 && !(4 >> 2 > 1)\n"
                "int a = 1;\n#else\nint a = 2;\n#endif",
                "", "a == 1")},
        {"across.frag",
         checks("#define SUM(a, b) a + b", "int x = SUM(1,\n#ifdef NO\n5\n#else\n2\n#endif\n);", "x == 3")},
    });
}

} // namespace
} // namespace ghost::test
