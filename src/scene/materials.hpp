#pragma once

#include "scene/handles.hpp"
#include "scene/textures.hpp"

namespace ghost::scene {

using Maps = std::array<std::shared_ptr<Texture>, map_count>;

/// Every material. Number 0 is plain white, and stands for a handle that names nothing.
class Materials {
public:
    static constexpr MaterialRecord plain{
        .color = {1, 1, 1, 1}, .roughness = 0.5F, .normal_scale = 1, .occlusion = 1, .cutoff = 0.5F};

    explicit Materials(gpu::Gpu& gpu);

    MaterialHandle add();
    void remove(MaterialHandle material);
    std::uint32_t number(MaterialHandle material) const { return pool_.find(material) != nullptr ? material.index : 0; }

    /// The record's version, and which textures it names, are filled in here.
    void set(MaterialHandle material, MaterialRecord record, const Maps& maps);
    const Maps& maps(std::uint32_t number) const { return maps_[number]; }
    /// Says that it looks different, although its record does not.
    void touch(std::uint32_t number);
    /// Says that its mask's texture has changed.
    void recut(std::uint32_t number);

    struct Change {
        std::uint32_t number;
        bool reshaped; ///< It covers other pixels than it did.
        bool remapped; ///< It has other textures, or other flags.
    };

    Table<MaterialRecord> table;
    std::vector<Change> changed; ///< Since the scenes last heard.

private:
    Pool<MaterialTag, bool> pool_;
    std::vector<Maps> maps_;
};

} // namespace ghost::scene
