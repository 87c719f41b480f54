#include "scene/world.hpp"

#include "scene/models/models.hpp"
#include "scene/renderer.hpp"
#include "scene/scene.hpp"
#include "shaders/scene_scatter.hpp"

namespace ghost::scene {

World::World(gpu::Gpu& device, io::Assets& assets, shader::Compiler& compiler)
    : gpu(device), textures(device), meshes(device, assets, problems), materials(device), surfaces(device, compiler),
      objects(device), particles(*this), models(std::make_unique<Models>(assets)) {}

World::~World() = default;

bool World::settle(bool hurried) {
    hurried_ = hurried;
    bool uploading = particles.settle(hurried);
    uploading |= meshes.settle(hurried);
    std::erase_if(scenes_, [](const std::weak_ptr<Scene>& scene) { return scene.expired(); });
    for (const std::weak_ptr<Scene>& scene : scenes_) {
        scene.lock()->follow();
    }
    objects.frugal = std::ranges::any_of(scenes_, [](const auto& scene) { return !scene.lock()->error().empty(); });
    objects.changed.clear();
    meshes.changed.clear();
    materials.changed.clear();
    for (Renderer* renderer : renderers) {
        renderer->follow();
    }
    return uploading;
}

bool World::ready() const {
    const bool sendable = all_ready(gpu, {&shaders::scene_scatter});
    return meshes.ready() && sendable;
}

void World::send() {
    const bool whole = sent_epoch_ != epoch();
    textures.table.send(whole);
    meshes.send(whole);
    materials.table.send(whole);
    surfaces.parameters.send(whole);
    objects.send(whole);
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
