#include "image/operator.hpp"

#include "base/error.hpp"
#include "image/stage.hpp"
#include "shaders/image_operators.hpp"
#include "shaders/image_texts.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::image {
namespace {

std::string_view text_of(std::string_view path) {
    const auto found = std::ranges::find(shaders::image_texts, path, &gpu::ShaderText::path);
    if (found == shaders::image_texts.end()) {
        fail("the shader file {} is not part of the program", path);
    }
    return found->text;
}

} // namespace

const Operator& find_operator(std::string_view name) {
    static const std::vector<Operator> operators = [] {
        std::vector<Operator> all;
        for (const auto& [function, shader] : shaders::image_operators) {
            const std::string word(function);
            all.push_back(
                {{function, text_of("image/operators/" + word + ".glsl")}, shader, gpu::Label("image." + word)});
        }
        return all;
    }();
    const auto found = std::ranges::find(operators, name, &Operator::name);
    if (found == operators.end()) {
        fail("there is no pixel operator called {}", name);
    }
    return *found;
}

std::string with_includes(std::string_view glsl) {
    constexpr std::string_view directive = "#include \"";
    std::string whole;
    for (const auto letters : std::views::split(glsl, '\n')) {
        const std::string_view line(letters);
        if (line.starts_with(directive)) {
            whole += with_includes(text_of(line.substr(directive.size(), line.rfind('"') - directive.size())));
        } else if (!line.contains("GL_GOOGLE_include_directive")) {
            whole.append(line) += '\n';
        }
    }
    return whole;
}

} // namespace ghost::image
