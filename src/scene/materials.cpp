#include "scene/materials.hpp"

namespace ghost::scene {

Materials::Materials(gpu::Gpu& gpu) : table(gpu, gpu::Label("scene.materials")) { add(); }

MaterialHandle Materials::add() {
    const MaterialHandle material = pool_.add(true);
    if (material.index == maps_.size()) {
        maps_.emplace_back();
        table.set(material.index, plain);
    }
    return material;
}

void Materials::remove(MaterialHandle material) {
    set(material, plain, {});
    pool_.erase(material);
}

void Materials::set(MaterialHandle material, MaterialRecord record, const Maps& maps) {
    record.maps = 0;
    for (std::uint32_t map = 0; map < map_count; ++map) {
        record.maps |= maps[map] && (record.flags & has_shader) == 0 ? 1U << map : 0;
        record.map[map].texture = maps[map] ? maps[map]->number() : absent;
    }
    record.flags |= record.maps != 0 ? has_maps : 0;
    const MaterialRecord& was = table.records[material.index];
    const bool recut =
        (record.flags & is_masked) != 0 && (record.color.w != was.color.w || record.cutoff != was.cutoff ||
                                            !same_bits(record.map[color_map], was.map[color_map]));
    const Change change{material.index, recut || record.flags != was.flags,
                        record.flags != was.flags || maps != maps_[material.index]};
    record.version = was.version + (recut ? 1 : 0);
    maps_[material.index] = maps;
    if (table.set(material.index, record) || change.remapped) {
        changed.push_back(change);
    }
}

void Materials::touch(std::uint32_t number) { changed.push_back({number, false, false}); }

void Materials::recut(std::uint32_t number) {
    ++table.records[number].version;
    table.touch(number);
}

} // namespace ghost::scene
