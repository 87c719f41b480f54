#include "shader/glsl/front_end.hpp"

#include "shader/glsl/dialects.hpp"

namespace ghost::shader::glsl {

Effect translate(const File& file, Files& files) {
    Assembly assembly(file, files);
    if (has_extension(file, ".json")) {
        assemble_export(assembly);
    } else if (const Loose header = isf_header(assembly.sources)) {
        assemble_isf(assembly, header);
    } else {
        assemble_plain(assembly);
    }
    return std::move(assembly.effect);
}

} // namespace ghost::shader::glsl
