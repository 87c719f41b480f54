#pragma once

#include "shader/effect.hpp"

#include <map>

namespace ghost::shader {

/// What a SPIR-V module declares, under the names that it keeps for debugging.
struct Reflection {
    /// A scalar, vector or matrix, or an array of one of them. Its path is as in `light.color` or `lights[1].color`.
    struct Field {
        std::string path;
        Uniform layout;
    };
    struct Block {
        std::uint32_t binding = 0;
        std::uint32_t bytes = 0;
        std::vector<Field> fields;
    };
    struct Resource {
        enum class Kind : std::uint8_t { texture, combined_texture, sampler, storage_image, buffer };

        std::string name;
        Kind kind = Kind::texture;
        std::uint32_t binding = 0;
        Texture::Shape shape = Texture::Shape::flat;
        gpu::Format format = gpu::Format::rgba16f; ///< Of a storage image.
        std::uint32_t fixed_bytes = 0;             ///< Of a buffer, as in Storage.
        std::uint32_t stride = 0;
    };

    std::vector<Block> blocks;
    std::vector<Resource> resources;
    std::map<std::string, std::uint32_t> outputs; ///< Their locations.
    /// The first constant that is stored whole in each private variable, by the paths of its fields.
    std::map<std::string, std::vector<double>> constants;
    std::array<std::uint32_t, 3> workgroup{1, 1, 1};
    std::uint32_t bindings = 0; ///< One more than the highest.
};

/// Moves the module's descriptors to set 0, numbers them from `first_binding`, and says what they are. Throws Error,
/// naming the file as `name`, for one that no pin can supply.
Reflection reflect(Spirv& words, std::uint32_t first_binding, const std::string& name);

} // namespace ghost::shader
