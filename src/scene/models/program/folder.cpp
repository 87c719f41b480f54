#include "scene/models/program/folder.hpp"

#include "base/files.hpp"
#include "scene/limits.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <nlohmann/json.hpp>
#include <strings.h>

#include <algorithm>
#include <charconv>

namespace ghost::scene::importing {
namespace {

namespace fs = std::filesystem;

std::string unescaped(std::string name) {
    for (std::size_t at = name.find('%'); at != std::string::npos && at + 2 < name.size();
         at = name.find('%', at + 1)) {
        if (unsigned code = 0; std::from_chars(&name[at + 1], &name[at + 3], code, 16).ptr == &name[at + 3]) {
            name.replace(at, 3, 1, static_cast<char>(code));
        }
    }
    return name;
}

std::optional<fs::path> in_any_case(const fs::path& file) {
    std::error_code ignored;
    if (fs::exists(file, ignored)) {
        return file;
    }
    const std::optional<fs::path> folder = in_any_case(file.parent_path());
    for (const fs::path& other : folder ? fs::directory_iterator(*folder, ignored) : fs::directory_iterator()) {
        if (strcasecmp(other.filename().c_str(), file.filename().c_str()) == 0) {
            return other;
        }
    }
    return std::nullopt;
}

/// Assimp ties joints and tracks to nodes by their names, which glTF lets repeat. A node with none gets its number.
std::string without_node_names(std::string_view json) {
    nlohmann::json document = nlohmann::json::parse(json, nullptr, false);
    if (!document.is_object() || !document.contains("nodes")) {
        return std::string(json);
    }
    for (nlohmann::json& node : document["nodes"]) {
        if (node.is_object()) {
            node.erase("name");
        }
    }
    return document.dump();
}

/// A binary file has a head of five words: the third is its length, and the fourth that of the JSON which follows.
std::string mend_gltf(std::string file) {
    std::array<std::uint32_t, 5> head{};
    if (!file.starts_with("glTF") || file.size() < sizeof head) {
        return without_node_names(file);
    }
    file.copy(reinterpret_cast<char*>(head.data()), sizeof head);
    std::string json = without_node_names(std::string_view(file).substr(sizeof head, head[3]));
    json.resize((json.size() + 3) / 4 * 4, ' ');
    file.replace(sizeof head, head[3], json);
    head[2] = static_cast<std::uint32_t>(file.size());
    head[3] = static_cast<std::uint32_t>(json.size());
    return file.replace(0, sizeof head, reinterpret_cast<const char*>(head.data()), sizeof head);
}

} // namespace

std::optional<fs::path> Folder::find(std::string name) const {
    if (name == model_) {
        return model_;
    }
    std::ranges::replace(name, '\\', '/');
    const fs::path home = model_.parent_path();
    const fs::path plain = unescaped(name);
    for (const fs::path& place :
         {home / name, home / plain, home / plain.filename(), home / "textures" / plain.filename()}) {
        if (std::optional<fs::path> found = in_any_case(place.lexically_normal());
            found && fs::is_regular_file(*found)) {
            needs_.insert(*found);
            return found;
        }
    }
    needs_.insert((home / plain).lexically_normal());
    return std::nullopt;
}

Assimp::IOStream* Folder::Open(const char* name, const char* /*mode*/) {
    const std::optional<fs::path> file = find(name);
    if (!file) {
        return nullptr;
    }
    auto known = std::ranges::find(contents_, *file, [](const auto& each) { return each.first; });
    if (known == contents_.end()) {
        std::string bytes = read_file(*file, limits::model_file_bytes);
        if (bytes.starts_with("\xef\xbb\xbf") && strcasecmp(file->extension().c_str(), ".bin") != 0) {
            bytes.erase(0, 3);
        }
        known =
            contents_.emplace(contents_.end(), *file, *file == model_ ? mend_gltf(std::move(bytes)) : std::move(bytes));
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(known->second.data()),
                                      known->second.size());
}

void Folder::Close(Assimp::IOStream* stream) { delete stream; }

} // namespace ghost::scene::importing
