#include "shader/wgsl/pins.hpp"

#include "shader/wgsl/notes.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::shader::wgsl {
namespace {

/// The names that `u.light.color` may go by, best first: `color`, `light_color` and `u_light_color`. What is in an
/// array of structs starts at `lights[1].color`.
std::vector<std::string> names_for(std::string path) {
    const std::size_t array = path.find('[');
    std::vector<std::size_t> starts{0};
    for (std::size_t dot = path.find('.'); dot < array; dot = path.find('.', dot)) {
        path[dot] = '_';
        starts.push_back(dot + 1);
    }
    std::vector<std::string> names;
    for (const std::size_t start : std::views::reverse(starts)) {
        names.push_back(path.substr(start));
    }
    return names;
}

void for_each_field(std::span<Reflection> reflections, auto&& visit) {
    for (Reflection& reflection : reflections) {
        for (Reflection::Block& block : reflection.blocks) {
            std::ranges::for_each(block.fields, visit);
        }
    }
}

} // namespace

Pins::Pins(const Outline& outline, std::span<Reflection> reflections) {
    std::map<std::string, std::set<std::string>> claims; // The paths that could go by each name.
    for_each_field(reflections, [&](const Reflection::Field& field) {
        for (const std::string& name : names_for(field.path)) {
            claims[name].insert(field.path);
        }
    });
    for_each_field(reflections, [&](Reflection::Field& field) {
        const std::vector<std::string> names = names_for(field.path);
        const auto is_free = [&](const std::string& name) {
            const auto filled = meanings.fills.find(name);
            return claims[name].size() == 1 ||
                   (filled != meanings.fills.end() && field.layout.rows == filled->second.least_rows);
        };
        const auto name = std::ranges::find_if(names.begin(), names.end() - 1, is_free);
        if (const Declaration* declared = outline.follow(field.path)) {
            describe(*name, field.layout, *declared);
        }
        field.path = *name;
    });
}

void Pins::describe(const std::string& name, const Uniform& layout, const Declaration& declared) {
    PinNote note = pin_note(declared);
    const bool scalar = layout.rows == 1 && layout.count == 1;
    // A name that others mean something else by is filled only where nothing speaks against that.
    if (scalar && note.numbers.empty() && !note.range) {
        if (name == "time_delta" || (name == "frame" && layout.scalar != Uniform::Scalar::f32)) {
            meanings.fills[name] = {name == "frame" ? Fill::frame : Fill::time_delta, 1, true};
        }
    }
    if (note.kind && (note.kind == Input::Kind::color ? layout.rows >= 3 && layout.columns == 1 : scalar)) {
        kinds_[name] = *note.kind;
    }
    if (note.kind == Input::Kind::color && note.numbers.size() < layout.rows) {
        note.numbers.resize(3, note.numbers.size() == 1 ? note.numbers[0] : 1);
        note.numbers.resize(layout.rows, 1);
    }
    Meanings::Hint& hint = meanings.hints[name] = {.range = note.range};
    const std::size_t numbers = std::size_t{layout.rows} * layout.columns * layout.count;
    for (std::size_t index = 0; !note.numbers.empty() && index < numbers; ++index) {
        hint.value.push_back(note.numbers[index % note.numbers.size()]);
    }
}

void Pins::refine(std::vector<Input>& inputs) const {
    for (Input& input : inputs) {
        if (const auto kind = kinds_.find(input.name); kind != kinds_.end()) {
            input.value[3] = input.kind == Input::Kind::vec3 ? 1 : input.value[3];
            for (std::size_t alpha = 3; input.kind == Input::Kind::vec3 && alpha <= input.values.size(); alpha += 4) {
                input.values.insert(input.values.begin() + static_cast<std::ptrdiff_t>(alpha), 1);
            }
            input.kind = kind->second;
        }
    }
}

} // namespace ghost::shader::wgsl
