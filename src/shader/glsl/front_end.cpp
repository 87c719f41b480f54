#include "shader/glsl/front_end.hpp"

#include "base/error.hpp"
#include "shader/glsl/glslang.hpp"

namespace ghost::shader::glsl {

Effect translate(const File& file, Files& /*files*/) {
    const Compiled compiled =
        run_glslang("#version 460\nlayout(binding = 0) uniform Host { vec3 iResolution; float iTime; };\n"
                    "layout(location = 0) out vec4 ghost_color;\n#line 1\n" +
                        file.text + "\nvoid main() { mainImage(ghost_color, gl_FragCoord.xy); }\n",
                    file.name, Stage::fragment, false);
    if (compiled.words.empty()) {
        throw Error(compiled.log);
    }
    const UniformBlock block{0, 16, {{.fill = Fill::resolution, .rows = 3}, {.fill = Fill::time, .offset = 12}}};
    return {.passes = {{.name = "image", .fragment = compiled.words, .blocks = {block}, .bindings = 1}},
            .opaque = true};
}

} // namespace ghost::shader::glsl
