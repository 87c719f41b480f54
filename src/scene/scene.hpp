#pragma once

#include "scene/layout.hpp"
#include "scene/shot.h"

namespace ghost::scene {

class Trees;
class World;

/// All that is under some objects, flattened into instances that stay on the GPU. Cameras that show the same objects
/// share one.
class Scene {
public:
    Scene(World& world, std::span<const ObjectHandle> objects);

    /// Hears what the world's tables have to tell. It records nothing.
    void follow();
    /// Changes when the scene would look different, but for its textures.
    std::uint64_t version() const { return version_; }
    /// And this in `update`, when they do.
    std::uint64_t texture_version() const { return texture_version_; }
    /// The images that it needs.
    std::span<const image::Wire> wires() const { return wires_; }
    /// Those that any of its shapes has.
    std::uint32_t flags() const { return flags_; }
    const Layout& layout() const { return layout_; }
    /// The numbers of those that its shapes have.
    std::span<const std::uint32_t> meshes() const { return meshes_; }
    const Fixtures& fixtures() const { return fixtures_; }
    /// They last as long as anything holds them.
    std::shared_ptr<Trees> trees();
    /// Why it cannot be drawn, if that is so.
    const std::string& error() const {
        return !layout_error_.empty() ? layout_error_ : !survey_error_.empty() ? survey_error_ : fixture_error_;
    }

    bool ready() const;
    /// Brings the GPU's copy up to date, given the pictures on the wires. Without any, its textures stay
    /// as they are. Throws Error if the scene is past a limit.
    void update(std::span<const image::Picture> pictures);
    /// Counts the updates that moved something.
    std::uint32_t stamp() const { return stamp_; }
    /// The instances that have moved since that stamp, if this frame still knows.
    std::optional<Ranges> moved_since(std::uint32_t stamp) const;

    /// For a kernel that may run users' surface shaders.
    bool ready(const gpu::Shader& kernel) const;
    gpu::Pipeline pipeline(const gpu::Shader& kernel) const;

    /// Declares that the pass reads the scene, and tells the shot where it is.
    void read(gpu::Pass& pass, Shot& shot) const;

    const std::vector<ObjectHandle> roots;

private:
    struct Use {
        std::shared_ptr<Texture> texture;
        std::uint64_t copies = 0;
    };

    void lay_out();
    void survey();
    /// Returns whether their error has changed.
    bool gather_fixtures();
    void move(std::uint32_t placement);
    void move(const Objects::Change& change);
    void follow_textures(std::span<const image::Picture> pictures);
    void place(bool afresh);

    World& world_;
    Layout layout_;
    Users mesh_users_;
    Users material_users_;
    std::vector<std::uint32_t> meshes_;
    Fixtures fixtures_;
    std::weak_ptr<Trees> trees_;
    std::vector<std::uint32_t> masks_;               ///< The materials that cut by a texture.
    std::map<std::uint32_t, const Texture*> raised_; ///< The meshes that one raises.
    std::vector<Use> textures_;
    std::vector<image::Wire> wires_;
    std::string layout_error_;
    std::string survey_error_;
    std::string fixture_error_;
    std::uint32_t flags_ = 0;
    std::uint32_t triangle_bits_ = 0;
    std::uint64_t version_ = 0;
    std::uint64_t texture_version_ = 0;

    Table<Placement> placements_;
    Table<std::uint32_t> leaves_;
    Table<std::uint32_t> leaf_starts_;
    Storage instances_;
    Storage lights_;
    RangeSet moved_;
    bool laid_out_ = false;
    bool placed_ = false;     ///< The GPU has this layout.
    std::uint64_t epoch_ = 0; ///< The world's, when it was.
    std::uint32_t stamp_ = 0;
    std::optional<Ranges> last_moved_;
    std::uint64_t last_moved_serial_ = 0;
};

} // namespace ghost::scene
