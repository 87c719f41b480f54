#include "gltf.hpp"

#include "base/archive.hpp"

namespace ghost::test {

Gltf::Gltf(std::string_view members)
    : json(Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "extensionsUsed": ["KHR_materials_unlit", "KHR_texture_transform"], "accessors": [], "bufferViews": [],
        "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}]})")) {
    json.update(Json::parse(members));
    add("VEC3", {-0.1F, 0.1F, 0, -0.1F, -0.1F, 0, 0.1F, -0.1F, 0, 0.1F, 0.1F, 0});
    add("VEC2", {0, 0, 0, 1, 1, 1, 1, 0});
    add<std::uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3});
}

std::size_t Gltf::add_bytes(std::string_view type, std::string_view bytes, std::size_t component_bytes) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type[3] - '0';
    json["accessors"].push_back({{"bufferView", json["bufferViews"].size()},
                                 {"componentType", component_bytes == 2 ? 5123 : 5126},
                                 {"count", bytes.size() / component_bytes / width},
                                 {"type", type}});
    json["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes;
    return json["accessors"].size() - 1;
}

void Gltf::animate(std::size_t clip, int node, std::string_view path, const std::vector<float>& times,
                   const std::vector<float>& values, std::string_view curve) {
    const std::size_t input = add("SCALAR", times);
    const std::size_t output = add(path == "rotation" ? "VEC4" : path == "weights" ? "SCALAR" : "VEC3", values);
    Json& animation = json["animations"][clip];
    animation["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", curve}});
    const std::size_t sampler = animation["samplers"].size() - 1;
    animation["channels"].push_back({{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
}

std::string Gltf::text(std::string_view buffer_name) const {
    Json whole = json;
    whole["buffers"][0]["byteLength"] = buffer.size();
    if (!buffer_name.empty()) {
        whole["buffers"][0]["uri"] = buffer_name;
    }
    return whole.dump();
}

std::string Gltf::binary() const {
    std::string chunks;
    for (auto [name, content] : {std::pair("JSON", text("")), std::pair("BIN\0", buffer)}) {
        content.resize((content.size() + 3) / 4 * 4, ' ');
        append(chunks, static_cast<std::uint32_t>(content.size()));
        chunks.append(name, 4).append(content);
    }
    std::string file = "glTF";
    append(file, std::array{2U, static_cast<std::uint32_t>(chunks.size() + 12)});
    return file + chunks;
}

} // namespace ghost::test
