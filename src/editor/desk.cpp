#include "editor/desk.hpp"

#include "base/files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::editor {
namespace {

namespace fs = std::filesystem;

/// A file that is dropped becomes the first of these that takes it.
constexpr auto file_kinds = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"shader.pixel", ".wgsl .fs .glsl .frag .json"},
    {"image.file", ".png .jpg .jpeg .webp .exr .hdr .tif .tiff .bmp .tga"},
    {"video.file", ".mp4 .mov .mkv .webm .avi .gif .m4v .mxf .mpg .ts"},
    {"scene.model", ".glb .gltf .fbx .obj"},
    {"audio.file", ".wav .flac .ogg .mp3 .aif .aiff .opus"},
    {"image.lut", ".cube"},
    {"script.lua", ".lua"},
    {"shader.compute", ".wgsl"},
    {"material.shader", ".glsl"},
    {"mesh.file", ".glb .gltf .fbx .obj"},
    {"subpatch", ".json"},
});

std::string_view type_for(const fs::path& file) {
    const std::string extension = extension_of(file);
    if (extension == ".json" || extension == ".wgsl" || extension == ".glsl") {
        const std::string text = read_file(file, std::size_t{64} << 20);
        if (extension == ".json" && text.contains(R"("ghostlight")")) {
            return "subpatch";
        }
        if (text.contains("@compute") && !text.contains("@fragment")) {
            return "shader.compute";
        }
        if (text.contains("inout Surface")) {
            return "material.shader";
        }
    }
    for (const auto& [type, extensions] : file_kinds) {
        if (std::ranges::contains(extensions_for(type), extension)) {
            return type;
        }
    }
    return "";
}

} // namespace

std::vector<std::string> extensions_for(std::string_view type) {
    std::vector<std::string> extensions;
    for (auto [kind, rest] : file_kinds) {
        while (kind == type && !rest.empty()) {
            rest.remove_prefix(
                std::min(extensions.emplace_back(rest.substr(0, rest.find(' '))).size() + 1, rest.size()));
        }
    }
    return extensions;
}

bool has_source(const NodeType& type) {
    return type.family() == "shader" || type.name == "material.shader" || type.name == "script.lua";
}

Type Desk::type_of(const Node& node, std::uint32_t output) {
    const Pin& pin = node.type->outputs[output];
    const bool varies = pin.type == Type::any || node.type->componentwise;
    return varies ? live.type_of(path_of(node.name + '.' + pin.name)).value_or(pin.type) : pin.type;
}

std::string Desk::gesture() const { return ImGui::IsMouseDown(ImGuiMouseButton_Left) ? gesture_ : ""; }

void Desk::edit(Patch patch) {

    later([this, patch = std::move(patch), gesture = gesture()] { client.edit(patch, gesture); });
}

void Desk::edit_show(Patch patch) {
    later([this, patch = std::move(patch), gesture = gesture()] {
        client.edit(*client.levels().front(), patch, gesture);
    });
}

void Desk::add(edits::Addition addition) {
    later([this, addition = std::move(addition)] {
        if (client.edit(addition.patch)) {
            graph().select(addition.names);
        }
    });
}

void Desk::begin_frame() {
    live.begin_frame();
    delete_taken = false;
    next_frame = Clock::time_point::max();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        gesture_ = std::to_string(Clock::now().time_since_epoch().count());
    }
}

void Desk::end_frame() {
    while (!actions_.empty()) {
        const std::function<void()> action = std::move(actions_.front());
        const auto followers = static_cast<std::ptrdiff_t>(actions_.size()) - 1;
        actions_.erase(actions_.begin());
        try {
            action();
        } catch (const Error& error) {
            client.notify(error.what(), true);
        }
        std::ranges::rotate(actions_, actions_.begin() + followers); // What it has left for later comes next.
        client.touch();
    }
}

void Desk::reveal(const std::string& path) {
    later([this, path] {
        client.leave(1);
        std::string rest = path;
        for (std::size_t slash = rest.find('/'); graph().find(rest) == nullptr && slash != std::string::npos;
             slash = rest.find('/')) {
            const Node* subpatch = graph().find(rest.substr(0, slash));
            if (subpatch == nullptr) {
                return;
            }
            client.enter(*subpatch);
            rest.erase(0, slash + 1);
        }
        graph().select(rest);
        show_selection = graph().current() != nullptr;
    });
}

void Desk::open(Tab wanted) {
    tab = wanted;
    dock_open = true;
    client.touch();
}

std::string Desk::relative(const fs::path& file) {
    const fs::path folder = real_path(client.level().folder);
    const fs::path inside = (real_path(file.parent_path()) / file.filename()).lexically_relative(folder);
    return inside.empty() || *inside.begin() == ".." ? fs::absolute(file) : inside;
}

void Desk::add_file(const fs::path& file, ImVec2 position) {
    later([this, file, position] {
        const auto type = client.catalog().find(type_for(file));
        if (type == client.catalog().end()) {
            fail("No node plays a file like {}", file.filename().string());
        }
        add(edits::add(graph(), *type->second, file.stem().native(), position,
                       fmt::format(R"({{"file": {}}})", quote(relative(file))), client.levels().size() == 1));
    });
}

} // namespace ghost::editor
