#pragma once

#include "base/json.hpp"

#include <nlohmann/json.hpp>

namespace ghost::test {

/// Writes a small glTF file. Mesh 0 is a square of 0.2 m that faces +z, and material 0 is unlit white.
class Gltf {
public:
    /// `members` replace those of the document.
    explicit Gltf(std::string_view members = "{}");

    /// Returns the number of a new accessor. `type` is SCALAR, VEC2 and so on.
    template <typename T = float>
    std::size_t add(std::string_view type, const std::vector<T>& numbers) {
        return add_bytes(type, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)}, sizeof(T));
    }
    /// Adds a channel to a clip, which is made if it is the next.
    void animate(std::size_t clip, int node, std::string_view path, const std::vector<float>& times,
                 const std::vector<float>& values, std::string_view curve = "LINEAR");

    Json& primitive() { return json["meshes"][0]["primitives"][0]; }
    /// With its buffer in a file of this name.
    std::string text(std::string_view buffer_name) const;
    std::string binary() const;

    Json json;
    std::string buffer;

private:
    std::size_t add_bytes(std::string_view type, std::string_view bytes, std::size_t component_bytes);
};

} // namespace ghost::test
