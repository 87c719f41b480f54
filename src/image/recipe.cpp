#include "image/recipe.hpp"

#include <fmt/format.h>

#include <set>

namespace ghost::image {
namespace {

/// Writes the body of a kernel. A `$` in a line stands for the number of a pixel, and the line is written for each.
class Body {
public:
    explicit Body(const Recipe& recipe) : recipe_(recipe) {
        line("Pixel at$ = pixel_at($);");
        for (std::size_t step = 0; step < recipe.steps.size(); ++step) {
            call(step);
        }
        line(fmt::format("store(constants.target, at$.index, step{}_$);", recipe.steps.size() - 1));
    }

    const std::string& text() const { return text_; }

private:
    void line(const std::string& code) {
        const std::uint32_t copies = code.contains('$') ? recipe_.block * recipe_.block : 1;
        for (std::uint32_t pixel = 0; pixel < copies; ++pixel) {
            text_ += "    ";
            for (const char letter : code) {
                text_ += letter == '$' ? std::to_string(pixel) : std::string(1, letter);
            }
            text_ += '\n';
        }
    }

    /// Declares a variable unless that has been done, and returns its name.
    std::string once(std::string_view type, std::string name, const std::string& value) {
        if (declared_.insert(name).second) {
            line(fmt::format("{} {} = {};", type, name, value));
        }
        return name;
    }

    std::string word(std::uint32_t offset) {
        const std::uint32_t index = first_word_ + offset;
        const std::string four = once("uvec4", fmt::format("words{}", index / 4), fmt::format("words({})", index / 4));
        return fmt::format("{}[{}]", four, index % 4);
    }

    std::string reals(std::uint32_t offset, std::uint32_t count) {
        std::string list = word(offset);
        for (std::uint32_t next = 1; next < count; ++next) {
            list += ", " + word(offset + next);
        }
        return count == 1 ? fmt::format("uintBitsToFloat({})", list)
                          : fmt::format("uintBitsToFloat(uvec{}({}))", count, list);
    }

    std::string converted(const std::string& name, Form from, Form to) {
        const char* function = to == Form::encoded ? "to_encoded" : "to_linear";
        return from == to ? name : once("vec4", fmt::format("{}_{}", function, name), function + ("(" + name + ")"));
    }

    std::string pixel(const Parameter& parameter) {
        const Recipe::Operand operand = recipe_.operands[next_operand_++];
        const std::uint32_t at = parameter.offset;
        if (operand.access == Access::member) {
            return converted(fmt::format("step{}_$", operand.source), recipe_.steps[operand.source]->gives,
                             parameter.form());
        }
        if (operand.access == Access::constant) {
            return fmt::format("unpacked({}, {})", word(at + 1), word(at + 2));
        }
        if (operand.access == Access::any) {
            return fmt::format("read_any(at$, {}, {}, {}, {})", word(at), word(at + 1), word(at + 2),
                               parameter.form() == Form::encoded);
        }
        const std::string image = word(at + 1);
        const std::string value = operand.access == Access::direct ? fmt::format("load({}, at$.index)", image)
                                                                   : fmt::format("read_stretched(at$, {})", image);
        return converted(once("vec4", fmt::format("image{}_$", operand.source), value), operand.form, parameter.form());
    }

    std::string argument(const Parameter& parameter) {
        const std::uint32_t at = parameter.offset;
        switch (parameter.type) {
        case Parameter::Type::sampled:
            return fmt::format("Sampled({}, {})", word(at), reals(at + 1, 2));
        case Parameter::Type::texture:
            return word(at);
        case Parameter::Type::ramp:
            return fmt::format("Ramp(packUint2x32(uvec2({}, {})), int({}))", word(at), word(at + 1), word(at + 2));
        case Parameter::Type::real:
            return reals(at, parameter.words);
        case Parameter::Type::integer:
            return fmt::format("int({})", word(at));
        case Parameter::Type::boolean:
            return fmt::format("{} != 0", word(at));
        default:
            return pixel(parameter);
        }
    }

    void call(std::size_t step) {
        const Signature& op = *recipe_.steps[step];
        std::string value = fmt::format("{}(at$", op.name);
        for (const Parameter& parameter : op.parameters) {
            value += ", " + argument(parameter);
        }
        line(fmt::format("vec4 step{}_$ = {});", step, value));
        if (recipe_.steps.size() == 1 && op.gives == Form::encoded) {
            line("if (constants.linearize != 0) step0_$ = to_linear(step0_$);");
        } else if (step + 1 == recipe_.steps.size() && recipe_.linearize) {
            line(fmt::format("step{0}_$ = to_linear(step{0}_$);", step));
        }
        line(fmt::format("step{0}_$ = rounded(step{0}_$);", step));
        first_word_ += op.words;
    }

    const Recipe& recipe_;
    std::string text_;
    std::set<std::string> declared_;
    std::uint32_t first_word_ = 0;
    std::size_t next_operand_ = 0;
};

} // namespace

Recipe Recipe::alone(const Signature& op) {
    Recipe recipe{.steps = {&op}};
    for (const Parameter& parameter : op.parameters) {
        if (parameter.is_pixel()) {
            recipe.operands.push_back({Access::any});
        }
    }
    return recipe;
}

std::string Recipe::glsl() const {
    std::string text = fmt::format("#version 460\n#extension GL_GOOGLE_include_directive : require\n"
                                   "#define BLOCK {}\n#include \"image/kernel.glsl\"\n",
                                   block);
    std::set<const Signature*> included;
    for (const Signature* op : steps) {
        if (included.insert(op).second) {
            text += fmt::format("#include \"image/operators/{}.glsl\"\n", op->name);
        }
    }
    return fmt::format("{}\nvoid main() {{\n{}}}\n", text, Body(*this).text());
}

} // namespace ghost::image
