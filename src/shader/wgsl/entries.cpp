#include "shader/wgsl/entries.hpp"

#include "base/error.hpp"
#include "shader/wgsl/mend.hpp"
#include "shader/wgsl/naga.hpp"
#include "shader/wgsl/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace ghost::shader::wgsl {
namespace {

std::vector<const Declaration*> entries_of(const Outline& outline) {
    std::vector<const Declaration*> entries;
    for (const std::string_view stage : {"compute", "fragment"}) {
        for (const Declaration& each : outline.declarations) {
            if (!is_entry(each, stage)) {
                continue;
            }
            if (!entries.empty() && is_entry(*entries.back(), "fragment")) {
                outline.fail_at(each.place, "this is a second @fragment entry, and there can be only one");
            }
            entries.push_back(&each);
        }
    }
    if (entries.empty()) {
        outline.fail_at({}, "there is no @fragment or @compute entry");
    }
    return entries;
}

/// wgpu compiles a fragment entry only behind a vertex entry whose outputs match its inputs.
Spirv compile_fragment(const Naga& naga, const Declaration& entry) {
    for (const char* how : {"perspective, center", "perspective", "perspective, centroid", "linear, center", "linear",
                            "linear, centroid"}) {
        const Naga feeder(
            fmt::format("struct Out {{ @builtin(position) p: vec4f, @location(0) @interpolate({}) uv: vec2f }}"
                        "@vertex fn feed() -> Out {{ return Out(); }}",
                        how));
        try {
            return naga.fragment(entry.name, feeder);
        } catch (const Refusal& refusal) {
            if (refusal.report.contains("Color state [0] is invalid")) {
                fail("a @fragment entry must return a vec4f at @location(0)");
            }
            if (!refusal.report.contains("is not provided by the previous stage")) {
                throw;
            }
        }
    }
    fail("a @fragment entry can take only @builtin(position) and a vec2f at @location(0)");
}

/// naga leaves out what an entry does not use, but a pin must not come and go with the lines that use it.
std::optional<Spirv> compile_pins(const Outline& outline) try {
    std::string uses;
    for (const Declaration& each : outline.declarations) {
        const bool texture = each.has("texture_2d") || each.has("texture_3d") || each.has("texture_cube");
        if (each.has("var") && each.has("f32") && texture) {
            uses += fmt::format("_ = {};", each.name);
        } else if (each.has("var") && each.has("uniform")) {
            uses += fmt::format("_ = &{};", each.name);
        }
    }
    const Naga naga(fmt::format("{}\n@compute @workgroup_size(1) fn ghostlight_pins() {{ {} }}", outline.text, uses));
    return naga.compute("ghostlight_pins");
} catch (const Refusal&) { // As when different entries use one binding for different things.
    return std::nullopt;
}

/// Gives a value to each variable that a function declares without one. naga zeroes them once a call, and so not on
/// each round of a loop as WGSL says. The text has no comments.
std::string with_zeros(std::string_view text) {
    const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; };
    std::string made;
    std::size_t copied = 0;
    int depth = 0;
    for (std::size_t at = 1; at + 3 < text.size(); ++at) {
        depth += (text[at] == '{' ? 1 : 0) - (text[at] == '}' ? 1 : 0);
        if (depth <= 0 || text.substr(at, 3) != "var" || in_word(text[at - 1]) || in_word(text[at + 3])) {
            continue;
        }
        const std::size_t end = text.find_first_of("=;", at);
        const std::size_t colon = text.substr(0, end).find(':', at);
        if (end != std::string_view::npos && text[end] == ';' && colon != std::string_view::npos) {
            made +=
                fmt::format("{} = {}()", text.substr(copied, end - copied), text.substr(colon + 1, end - colon - 1));
            copied = end;
        }
    }
    return made.append(text.substr(copied));
}

void add(Entries& entries, const Declaration* declared, const Spirv& raw) {
    spirv::Module module(raw);
    mend(module);
    Spirv words = module.assemble();
    entries.reflections.push_back(reflect(words, 0, ""));
    entries.modules.push_back(std::move(words));
    entries.declarations.push_back(declared);
}

} // namespace

bool is_entry(const Declaration& declared, std::string_view stage) {
    return declared.has("fn") &&
           std::ranges::contains_subrange(declared.words, std::array{std::string_view("@"), stage});
}

Entries compile_entries(const Outline& outline) {
    Place place;
    try {
        std::optional<Naga> parsed(std::in_place, outline.text); // As written, so that errors have their true columns.
        if (const std::string zeroed = with_zeros(outline.text); zeroed != outline.text) {
            parsed.emplace(zeroed);
        }
        const Naga& naga = *parsed;
        const std::vector<const Declaration*> wanted = entries_of(outline);
        Entries entries;
        try {
            if (const std::optional<Spirv> pins = compile_pins(outline)) {
                add(entries, nullptr, *pins);
            }
            for (const Declaration* entry : wanted) {
                place = entry->place;
                add(entries, entry,
                    is_entry(*entry, "compute") ? naga.compute(entry->name) : compile_fragment(naga, *entry));
            }
        } catch (const Error& error) {
            const std::string_view message = error.what();
            fail_near(outline, message.substr(message.starts_with(": ") ? 2 : 0),
                      place); // `reflect` was given no name.
        }
        return entries;
    } catch (const Refusal& refusal) {
        fail_with_report(outline, refusal.report, place);
    }
}

} // namespace ghost::shader::wgsl
