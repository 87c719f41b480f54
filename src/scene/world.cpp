#include "scene/world.hpp"

#include "scene/renderer.hpp"
#include "scene/scene.hpp"

namespace ghost::scene {

World::World(gpu::Gpu& device, io::Assets& assets)
    : gpu(device), textures(device), meshes(device, assets), materials(device), objects(device) {}

bool World::settle(bool hurried) {
    const bool uploading = meshes.settle(hurried);
    std::erase_if(scenes_, [](const std::weak_ptr<Scene>& scene) { return scene.expired(); });
    for (const std::weak_ptr<Scene>& scene : scenes_) {
        scene.lock()->follow();
    }
    objects.changed.clear();
    meshes.changed.clear();
    materials.changed.clear();
    for (Renderer* renderer : renderers) {
        renderer->follow();
    }
    return uploading;
}

void World::send() {
    const bool whole = sent_epoch_ != epoch();
    textures.table.send(whole);
    meshes.send(whole);
    materials.table.send(whole);
    objects.table.send(whole);
    objects.locals.send(whole);
    sent_epoch_ = epoch();
}

std::shared_ptr<Scene> World::scene_of(std::span<const ObjectHandle> roots) {
    for (const std::weak_ptr<Scene>& known : scenes_) {
        if (std::shared_ptr<Scene> scene = known.lock(); scene && std::ranges::equal(scene->roots, roots)) {
            return scene;
        }
    }
    auto scene = std::make_shared<Scene>(*this, roots);
    scenes_.push_back(scene);
    return scene;
}

} // namespace ghost::scene
