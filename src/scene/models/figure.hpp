#pragma once

#include "scene/models/model.hpp"
#include "scene/models/poses.hpp"

namespace ghost::scene {

/// A model in a scene: a group, whose children are its parts. Each element of the group has one of the poses, in turn.
class Figure {
public:
    struct Stance {
        std::size_t poses = 1;
        std::vector<Play> plays; ///< These two as Poses::blend takes them.
        std::vector<float> morphs;
        bool fitted = false;

        bool operator==(const Stance&) const = default;
    };

    explicit Figure(World& world) : world_(world), group_(world.objects) {}

    ObjectHandle object() const { return group_.handle; }
    const std::shared_ptr<Model>& model() const { return model_; }

    // These cost next to nothing when they change nothing.

    /// It has been uploaded, or is null.
    void show(const std::shared_ptr<Model>& model);
    /// A material that is named replaces all the model's own.
    void dress(MaterialHandle material, bool shadow);
    void pose(const Stance& stance);

private:
    struct Part {
        explicit Part(Objects& objects) : object(objects) {}

        Owned<Objects> object;
        std::optional<Owned<Meshes>> deformed;
    };

    void place(std::size_t index, bool afresh);
    void deform(std::size_t index);

    World& world_;
    std::shared_ptr<Model> model_;
    Owned<Objects> group_;
    std::deque<Part> parts_;
    std::optional<std::pair<MaterialHandle, bool>> dress_;
    Stance stance_;
    bool posed_ = false;
    Poses poses_;
    Deformation next_;
};

} // namespace ghost::scene
