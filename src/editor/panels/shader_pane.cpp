#include "editor/panels/shader_pane.hpp"

#include "base/files.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace ghost::editor {
namespace {

using namespace std::chrono_literals;

struct Starter {
    std::string_view type;
    const char* button;
    const char* extension;
    std::string_view text;
};

constexpr auto starters = std::to_array<Starter>({
    {"shader.pixel", "New WGSL shader", ".wgsl",
     R"(// Each uniform is a pin of the node. The picture follows as you type.
struct Uniforms {
    time: f32,
    resolution: vec2f,
    rings: f32,  // = 14 [1, 60]
    tint: vec3f, // color 1, 0.6, 0.25
}
@group(0) @binding(0) var<uniform> u: Uniforms;

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let at = (uv - 0.5) * u.resolution / u.resolution.y;
    let wave = 0.5 + 0.5 * sin(length(at) * u.rings * 3 - u.time * 3);
    return vec4f(u.tint * wave * (1.1 - length(at)), 1);
}
)"},
    {"shader.pixel", "New Shadertoy-style shader", ".glsl",
     R"(// Each uniform is a pin of the node. The picture follows as you type.
uniform float bands = 6.0;

void mainImage(out vec4 color, in vec2 pixel) {
    vec2 at = pixel / iResolution.y;
    float wave = sin(at.x * bands + iTime) + sin(at.y * bands - iTime * 0.7);
    color = vec4(0.5 + 0.5 * sin(wave * 2.0 + vec3(0.0, 1.0, 2.5)), 1.0);
}
)"},
    {"shader.compute", "New compute shader", ".wgsl", R"(struct Uniforms { time: f32 }
@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var screen: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let uv = vec2f(id.xy) / vec2f(textureDimensions(screen));
    textureStore(screen, id.xy, vec4f(uv, 0.5 + 0.5 * sin(u.time), 1));
}
)"},
    {"material.shader", "New surface shader", ".glsl", R"(uniform float time;
uniform vec3 glow = vec3(1.0, 0.4, 0.1); // color

void surface(inout Surface s) {
    s.emissive = glow * step(0.9, fract(s.position.y * 4.0 - time));
}
)"},
});

constexpr std::array inks{theme::text,          theme::rgb(0xc79bff), theme::rgb(0x5fd0c5),
                          theme::rgb(0x7fb4e8), theme::accent,        theme::rgb(0xb4dc6e),
                          theme::rgb(0x747a8c), theme::rgb(0xf08a7a), theme::dim};

constexpr float code_size = 18;

} // namespace

void ShaderPane::set_text(std::string text) {
    text_ = std::move(text);
    lines_ = highlight(text_, file_.extension() == ".lua");
}

bool ShaderPane::read(Desk& desk) {
    const Reply reply = desk.client.link().ask("file_read", fmt::format(R"({{"file":{}}})", quote(file_.native())));
    const bool news = std::exchange(problem_, reply.error) != reply.error;
    if (const std::string hash = Value{reply.json}["hash"].string();
        reply.error.empty() && (hash != hash_ || unwritten())) {
        hash_ = hash;
        written_ = bytes_ = Value{reply.json}["text"].string();
        crlf_ = written_.contains("\r\n");
        std::erase(written_, '\r');
        set_text(written_);
        if (Version& original = originals_[file_]; original.hash != hash) { // It was not changed here.
            original = {text_, hash};
        }
        reload_ = true;
        desk.client.touch();
    } else if (news) {
        desk.client.touch();
    }
    return reply.error.empty();
}

void ShaderPane::write(Desk& desk) {
    std::string bytes;
    for (const char letter : text_) {
        bytes.append(letter == '\n' && crlf_ ? "\r" : "").push_back(letter);
    }
    try {
        hash_ = originals_[file_].hash = desk.client.write(file_, {bytes_, hash_}, bytes, gesture_);
        bytes_ = bytes;
        written_ = text_;
        problem_.clear();
    } catch (const Error& error) {
        problem_ = error.what();
        desk.client.touch();
    }
}

std::string ShaderPane::rescue() const try {
    if (!unwritten()) {
        return "";
    }
    const std::filesystem::path file =
        state_folder() / fmt::format("unwritten-{}-{}", std::time(nullptr), file_.filename().string());
    write_file(file, text_, Durability::power_cut);
    return "What was typed in the shader pane and not written is in " + file.string();
} catch (const Error& error) {
    return std::string("What was typed in the shader pane is lost: ") + error.what();
}

Clock::time_point ShaderPane::attend(Desk& desk, bool now) {
    if (std::exchange(files_restored_, desk.client.files_restored()) != desk.client.files_restored() || now ||
        Clock::now() >= due_) {
        const bool shown = desk.dock_open && desk.tab == Tab::shader;
        if (unwritten()) {
            write(desk);
        } else if (!file_.empty()) { // Another program may have changed it.
            read(desk);
        }
        due_ = shown && !file_.empty() && !unwritten() ? Clock::now() + 1s : Clock::time_point::max();
    }
    return due_;
}

void ShaderPane::follow_selection(Desk& desk) {
    const Node* node = desk.graph().current();
    if (node == nullptr || !has_source(*node->type)) {
        const std::string& prefix = desk.client.level().prefix;
        node = node_.starts_with(prefix) ? desk.graph().find(node_.substr(prefix.size())) : nullptr;
    }
    if (node == nullptr || !has_source(*node->type)) {
        const auto first =
            std::ranges::find_if(desk.graph().nodes, [](const Node& each) { return has_source(*each.type); });
        node = first == desk.graph().nodes.end() ? nullptr : &*first;
    }
    const std::string written = node != nullptr ? Value{desk.graph().setting(*node, "file")}.string() : "";
    const std::filesystem::path file = written.empty() ? "" : desk.client.level().folder / written;
    if (file != file_ && unwritten()) {
        write(desk);
        if (unwritten()) { // It stays until the user has settled that.
            return;
        }
    }
    node_ = node != nullptr ? desk.path_of(node->name) : "";
    type_ = node != nullptr ? node->type : nullptr;
    if (std::exchange(file_, file) != file) {
        hash_ = written_ = problem_ = "";
        set_text("");
        if (!file.empty()) {
            read(desk);
        }
    }
    if (due_ == Clock::time_point::max() && !file_.empty() && !unwritten()) {
        due_ = Clock::now() + 1s;
    }
}

void ShaderPane::draw_offer(Desk& desk) {
    if (type_ == nullptr) {
        ui::placeholder("No shader yet", "Add a shader.pixel node, or drop a WGSL, GLSL or ISF file on the canvas");
        return;
    }
    const std::string name = node_.substr(desk.client.level().prefix.size());
    ui::placeholder(file_.empty() ? '"' + name + "\" has no file yet" : "The file cannot be opened",
                    file_.empty() ? "Start one here, or choose one in the inspector" : problem_);
    float width = 0;
    for (const Starter& starter : starters) {
        width += starter.type == type_->name ? ui::button_width(starter.button) + px(6) : 0;
    }
    ui::center(width);
    for (const Starter& starter : starters) {
        if (starter.type != type_->name) {
            continue;
        }
        if (ui::button(starter.button,
                       starter.extension == std::string_view(".wgsl") ? ui::Tone::primary : ui::Tone::plain) &&
            desk.client.may_edit()) {
            desk.later([&desk, &starter, name] {
                const auto file_of = [&](const std::string& stem) {
                    return desk.client.level().folder / "shaders" / (stem + starter.extension);
                };
                const std::filesystem::path file = file_of(edits::free_name(name, [&](const std::string& stem) {
                    std::error_code unknown;
                    return std::filesystem::exists(file_of(stem), unknown);
                }));
                if (desk.client.command("file_write", fmt::format(R"({{"file":{},"text":{}}})", quote(file.native()),
                                                                  quote(starter.text)))) {
                    desk.client.edit(Patch().add(input_path(name, "file"), quote(desk.relative(file))));
                }
            });
        }
        ImGui::SameLine();
    }
    ImGui::NewLine();
}

void ShaderPane::draw_heading(Desk& desk, std::span<const Diagnostic> diagnostics) {
    ui::label(desk.relative(file_), theme::text);
    ImGui::SameLine(0, px(10));
    if (!problem_.empty()) {
        ui::chip("Not saved", theme::bad, true);
        ui::tooltip(problem_);
        ImGui::SameLine();
        if (ui::button("Keep mine") && desk.client.may_edit()) {
            const Reply reply =
                desk.client.link().ask("file_read", fmt::format(R"({{"file":{}}})", quote(file_.native())));
            hash_ = Value{reply.json}["hash"].string();
            bytes_ = Value{reply.json}["text"].string();
            write(desk);
        }
        ImGui::SameLine();
        if (ui::button("Take the file's")) {
            read(desk);
        }
        ImGui::SameLine();
        ui::label(problem_, theme::bad);
        return;
    }
    const Diagnostic* first = diagnostics.empty() ? nullptr : diagnostics.data();
    if (ui::chip(first == nullptr ? "Live"
                                  : (first->line == 0 ? "Error" : fmt::format("Error on line {}", first->line)),
                 first == nullptr ? theme::good : theme::bad) &&
        first != nullptr) {
        go_to_line_ = first->line;
    }
    ImGui::SameLine(0, px(10));
    ImGui::Dummy({std::max(ImGui::GetContentRegionAvail().x - px(84), 1.0F), ImGui::GetFrameHeight()});
    ui::draw_text(*ImGui::GetWindowDrawList(), ImGui::GetFont(), ImGui::GetFontSize(),
                  {ui::item_box().low.x, ui::item_box().center().y}, ui::item_box().size().x,
                  first != nullptr ? first->message : "Saved as you type",
                  first != nullptr ? theme::bad : theme::faint);
    ui::tooltip(first != nullptr ? first->message + "\nThe last good version plays on" : "");
    ImGui::SameLine();
    ImGui::BeginDisabled(text_ == originals_[file_].text || desk.client.locked);
    if (ui::button("Revert", ui::Tone::plain, px(78, 0))) {
        set_text(originals_[file_].text);
        gesture_.clear();
        reload_ = true;
        due_ = {};
    }
    ui::tooltip("Back to the text that it had before you typed here");
    ImGui::EndDisabled();
}

/// Tab gives spaces, and a new line keeps the indentation.
int ShaderPane::on_edit(ImGuiInputTextCallbackData* data) {
    if (data->EventFlag == ImGuiInputTextFlags_CallbackCompletion) {
        data->InsertChars(data->CursorPos, "    ");
        return 0;
    }
    const std::string_view before(data->Buf, data->CursorPos);
    if (before.ends_with('\n') && (ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter))) {
        std::string_view line = before.substr(0, before.size() - 1);
        line.remove_prefix(line.rfind('\n') + 1);
        const std::string indent =
            std::string(line.substr(0, line.find_first_not_of(" \t"))) + (line.ends_with('{') ? "    " : "");
        data->InsertChars(data->CursorPos, indent.c_str());
    }
    return 0;
}

void ShaderPane::paint_lines(ImDrawList& list, Box box, ImVec2 origin, std::span<const Diagnostic> diagnostics) const {
    const float height = ImGui::GetTextLineHeight();
    const auto first = static_cast<std::size_t>(std::max((box.low.y - origin.y) / height, 0.0F));
    for (std::size_t line = first; line < lines_.size() && origin.y + (height * static_cast<float>(line)) < box.high.y;
         ++line) {
        ImVec2 at(origin.x, origin.y + (height * static_cast<float>(line)));
        const auto diagnostic = std::ranges::find(diagnostics, line + 1, &Diagnostic::line);
        const bool wrong = diagnostic != diagnostics.end();
        list.PushClipRect({box.low.x - px(48), box.low.y}, box.high);
        if (wrong) {
            list.AddRectFilled({box.low.x - px(48), at.y}, {box.high.x, at.y + height},
                               theme::faded(theme::bad, 0.16F));
            ui::mark("wrong line", std::to_string(line + 1), {{box.low.x, at.y}, {box.high.x, at.y + height}});
        }
        ui::draw_text(list, ImGui::GetFont(), px(theme::small_size), {box.low.x - px(48), at.y + (height / 2)}, px(42),
                      std::to_string(line + 1), wrong ? theme::bad : theme::faint, 1);
        list.PopClipRect();
        list.PushClipRect(box.low, box.high);
        for (const Span& span : lines_[line]) {
            const char* start = text_.data() + span.start;
            list.AddText(at, inks.at(std::to_underlying(span.ink)), start, text_.data() + span.end);
            at.x += ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, start, text_.data() + span.end).x;
        }
        if (wrong) {
            const float letter = ImGui::GetFontBaked()->GetCharAdvance('x');
            const float column =
                origin.x + (letter * static_cast<float>(std::max<std::size_t>(diagnostic->column, 1) - 1));
            list.AddRectFilled({column, at.y + height - px(2)},
                               {std::max(std::min(column + (letter * 3), at.x), column + letter), at.y + height},
                               theme::bad);
            ui::draw_text(list, theme::fonts().regular, px(theme::small_size), {at.x + px(24), at.y + (height / 2)},
                          box.high.x - at.x - px(30), diagnostic->message, theme::bad);
        }
        list.PopClipRect();
    }
}

/// Dear ImGui's own text box does the editing, with invisible letters, and the coloured ones are drawn over it.
void ShaderPane::draw_code(Desk& desk, std::span<const Diagnostic> diagnostics) {
    const ui::Font font(theme::fonts().code, code_size);
    const ui::Id id(file_.native());
    const Box all = ui::free_box();
    const Box box{all.low + px(48, 0), ImMax(all.high, all.low + px(60, 20))};
    const ImGuiID field = ImGui::GetID("##code");
    ImGui::GetWindowDrawList()->AddRectFilled(all.low, all.high, theme::canvas, px(4));
    if (ImGuiInputTextState* state = ImGui::GetInputTextState(field);
        std::exchange(reload_, false) && state != nullptr) {
        state->ReloadUserBufAndKeepSelection();
    }
    if (ImGui::GetActiveID() == field && ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        ImGui::ClearActiveID(); // It would take back all that was typed.
    }
    ImGui::SetCursorScreenPos(box.low);
    ImGui::PushStyleColor(ImGuiCol_Text, 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
    std::string edited = text_;
    const ImGuiInputTextFlags flags = ImGuiInputTextFlags_CallbackEdit | ImGuiInputTextFlags_CallbackCompletion |
                                      (desk.client.locked ? ImGuiInputTextFlags_ReadOnly : 0);
    if (ImGui::InputTextMultiline("##code", &edited, box.size(), flags, on_edit) && edited != text_) {
        set_text(std::move(edited));
        due_ = Clock::now() + 150ms;
    }
    ImGui::PopStyleColor(2);
    ui::mark("field", "code", box);
    if (ImGui::GetActiveID() == field && ImGui::GetCurrentContext()->ActiveIdIsJustActivated) {
        gesture_ = std::to_string(Clock::now().time_since_epoch().count());
    }
    if (const ImVector<ImGuiWindow*>& children = ImGui::GetCurrentWindow()->DC.ChildWindows; !children.empty()) {
        ImGuiWindow& window = *children.back();
        const ImGuiInputTextState* state = ImGui::GetActiveID() == field ? ImGui::GetInputTextState(field) : nullptr;
        const ImVec2 origin = window.Pos + ImGui::GetStyle().FramePadding -
                              ImVec2(state != nullptr ? state->Scroll.x : 0, window.Scroll.y);
        paint_lines(*window.DrawList, {box.low, {window.InnerRect.Max.x, box.high.y}}, ImFloor(origin), diagnostics);
        if (const std::size_t line = std::exchange(go_to_line_, 0); line != 0) {
            ImGui::SetScrollY(&window, (ImGui::GetTextLineHeight() * static_cast<float>(line)) - (box.size().y / 2));
        }
    }
}

void ShaderPane::draw(Desk& desk) {
    follow_selection(desk);
    if (file_.empty() || hash_.empty()) {
        draw_offer(desk);
        return;
    }
    std::vector<Diagnostic> diagnostics;
    for (const Fault& fault : desk.client.faults()) {
        if (fault.node == node_ && !fault.is_warning) {
            diagnostics.append_range(find_diagnostics(fault.message, file_.filename().native()));
        }
    }
    draw_heading(desk, diagnostics);
    draw_code(desk, diagnostics);
}

} // namespace ghost::editor
