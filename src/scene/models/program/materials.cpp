#include "scene/materials.hpp"

#include "io/png.hpp"
#include "scene/models/program/parts.hpp"

#include <assimp/GltfMaterial.h>
#include <fmt/format.h>
#include <glm/packing.hpp>

#include <algorithm>

namespace ghost::scene::importing {
namespace {

using Use = ModelFile::Image::Use;

template <typename T>
T value_of(const aiMaterial& material, const char* key, unsigned type, unsigned index, T otherwise) {
    material.Get(key, type, index, otherwise);
    return otherwise;
}

bool has(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    const aiMaterialProperty* property = nullptr;
    return aiGetMaterialProperty(&material, key, type, index, &property) == aiReturn_SUCCESS;
}

/// A PNG or JPEG as the model holds it.
std::string bytes_of(const aiTexture& texture) {
    if (texture.mHeight == 0) {
        return {reinterpret_cast<const char*>(texture.pcData), texture.mWidth};
    }
    std::vector<aiTexel> texels(texture.pcData, texture.pcData + (std::size_t{texture.mWidth} * texture.mHeight));
    std::ranges::for_each(texels, [](aiTexel& texel) { std::swap(texel.r, texel.b); });
    return io::encode_png(std::as_bytes(std::span(texels)), {texture.mWidth, texture.mHeight}, true);
}

std::uint32_t image_named(Import& import, const std::string& name, Use use) {
    std::vector<ModelFile::Image>& images = import.model.images;
    const auto known = std::ranges::find_if(
        images, [&](const ModelFile::Image& each) { return each.name == name && each.use == use; });
    if (known != images.end()) {
        return static_cast<std::uint32_t>(known - images.begin());
    }
    if (const aiTexture* texture = import.scene.GetEmbeddedTexture(name.c_str())) {
        images.push_back({use, name, "", bytes_of(*texture)});
    } else if (const auto file = import.folder.find(name)) {
        images.push_back({use, name, *file});
    } else {
        import.model.complaint = fmt::format("its texture {} is missing", name);
        return absent;
    }
    return static_cast<std::uint32_t>(images.size() - 1);
}

std::uint32_t sampling_of(const aiMaterial& material, aiTextureType type) {
    constexpr int gl_nearest = 9728;
    const auto mode = [](int given) {
        return given == aiTextureMapMode_Mirror ? 2U : given == aiTextureMapMode_Wrap ? 1U : 0U;
    };
    const std::uint32_t u = mode(value_of<int>(material, AI_MATKEY_MAPPINGMODE_U(type, 0), aiTextureMapMode_Wrap));
    const std::uint32_t v = mode(value_of<int>(material, AI_MATKEY_MAPPINGMODE_V(type, 0), aiTextureMapMode_Wrap));
    const std::uint32_t first =
        value_of(material, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), 0) == gl_nearest ? first_nearest : clamping;
    constexpr std::array by_hand{clamps_u, 0U, mirrors_u};
    return (u == v ? first + u : (first + 1) | by_hand[u] | (by_hand[v] << 1)) |
           (value_of(material, AI_MATKEY_UVWSRC(type, 0), 0) == 1 ? on_second_uv : 0);
}

/// Assimp turns about the texture's middle with v running up. For glTF, this undoes how it works out the translation.
MapRecord map_of(const Import& import, const aiMaterial& material, aiTextureType type) {
    const aiUVTransform moved = value_of(material, AI_MATKEY_UVTRANSFORM(type, 0), aiUVTransform());
    const float c = std::cos(moved.mRotation);
    const float s = -std::sin(moved.mRotation);
    const float x = moved.mScaling.x;
    const float y = moved.mScaling.y;
    const float turn = import.is_gltf ? 0.5F : 0;
    return {.how = sampling_of(material, type),
            .u = {c * x, s * y, moved.mTranslation.x - (turn * x * (1 - c + s))},
            .v = {-s * x, c * y, (turn * y * (s + c - 1)) + 1 - y - moved.mTranslation.y}};
}

void read_gltf(const aiMaterial& material, MaterialRecord& record) {
    const std::string alpha = value_of(material, AI_MATKEY_GLTF_ALPHAMODE, aiString()).C_Str();
    record.flags |= alpha == "MASK" ? is_masked : alpha == "BLEND" ? is_blended : 0;
    record.flags |= value_of(material, AI_MATKEY_TWOSIDED, 0) != 0 ? is_double_sided : 0;
    record.flags |= value_of(material, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit ? is_unlit : 0;
    record.cutoff = value_of(material, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F);
    record.normal_scale = value_of(material, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), 1.0F);
    record.occlusion = value_of(material, AI_MATKEY_GLTF_TEXTURE_STRENGTH(aiTextureType_LIGHTMAP, 0), 1.0F);
    if (has(material, AI_MATKEY_GLOSSINESS_FACTOR)) {
        const aiColor3D color = value_of(material, AI_MATKEY_COLOR_SPECULAR, aiColor3D(1));
        const float gloss = value_of(material, AI_MATKEY_GLOSSINESS_FACTOR, 1.0F);
        record.specular = std::max(glm::packUnorm4x8({color.r, color.g, color.b, gloss}), 1U);
    }
    // Nothing is refracted, so glass is as near as blending comes.
    if (const float clear = value_of(material, AI_MATKEY_TRANSMISSION_FACTOR, 0.0F);
        clear > 0 && (record.flags & is_masked) == 0 && material.GetTextureCount(aiTextureType_TRANSMISSION) == 0 &&
        (record.metallic < 1 || material.GetTextureCount(aiTextureType_METALNESS) == 0)) {
        record.flags |= is_blended;
        record.color.w *= 1 - (0.7F * clear * (1 - record.metallic));
    }
}

/// As Blender reads OBJ and FBX: a texture replaces its colour, and both sides show.
void read_classic(const aiMaterial& material, MaterialRecord& record) {
    const float opacity = value_of(material, AI_MATKEY_OPACITY, 1.0F);
    if (material.GetTextureCount(aiTextureType_DIFFUSE) != 0) {
        record.color = {1, 1, 1, 1};
    }
    if (material.GetTextureCount(aiTextureType_EMISSIVE) != 0) {
        record.emissive = {1, 1, 1};
    }
    record.color.w = opacity > 0 ? opacity : 1;
    record.flags |= is_double_sided | (record.color.w < 1                                     ? is_blended
                                       : material.GetTextureCount(aiTextureType_OPACITY) != 0 ? is_masked
                                                                                              : 0);
}

ModelFile::Material material_of(Import& import, const aiMaterial& material) {
    ModelFile::Material made{Materials::plain};
    MaterialRecord& record = made.record;
    const aiColor3D glow = value_of(material, AI_MATKEY_COLOR_EMISSIVE, aiColor3D(0)) *
                           value_of(material, AI_MATKEY_EMISSIVE_INTENSITY, 1.0F);
    const float shine = std::clamp(value_of(material, AI_MATKEY_SHININESS, 0.0F) / 1000, 0.0F, 1.0F);
    record.color = std::bit_cast<vec4>(value_of(material, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1)));
    record.emissive = {glow.r, glow.g, glow.b};
    record.metallic = value_of(material, AI_MATKEY_METALLIC_FACTOR, 0.0F);
    record.roughness = value_of(material, AI_MATKEY_ROUGHNESS_FACTOR, shine > 0 ? 1 - std::sqrt(shine) : 0.5F);
    import.is_gltf ? read_gltf(material, record) : read_classic(material, record);
    constexpr std::array types{aiTextureType_DIFFUSE, aiTextureType_METALNESS, aiTextureType_DIFFUSE_ROUGHNESS,
                               aiTextureType_NORMALS, aiTextureType_EMISSIVE,  aiTextureType_LIGHTMAP};
    for (std::uint32_t map = 0; map < map_count; ++map) {
        const bool glossy = map == metallic_map && record.specular != 0;
        const aiTextureType type = glossy ? aiTextureType_SPECULAR : types[map];
        const aiString name = value_of(material, AI_MATKEY_TEXTURE(type, 0), aiString());
        const Use use = map == color_map || glossy ? Use::color : map == emissive_map ? Use::light : Use::data;
        made.images[map] = name.length == 0 ? absent : image_named(import, name.C_Str(), use);
        record.map[map] = map_of(import, material, type);
    }
    return made;
}

} // namespace

void add_materials(Import& import) {
    std::map<std::uint32_t, std::uint32_t> numbers; // Only of those in use.
    for (ModelFile::Mesh& mesh : import.model.meshes) {
        const auto [known, added] = numbers.try_emplace(mesh.material, static_cast<std::uint32_t>(numbers.size()));
        if (added) {
            import.model.materials.push_back(material_of(import, *import.scene.mMaterials[mesh.material]));
        }
        mesh.material = known->second;
    }
}

} // namespace ghost::scene::importing
