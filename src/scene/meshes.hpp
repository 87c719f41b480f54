#pragma once

#include "io/assets.hpp"
#include "scene/deformer.hpp"
#include "scene/geometry.hpp"
#include "scene/handles.hpp"
#include "scene/problems.hpp"
#include "scene/table.hpp"

#include <optional>

namespace ghost::scene {

/// A geometry, and its one copy on the GPU. Any thread may make it; once shown, it belongs to the frame thread.
struct Shape {
    explicit Shape(Geometry made) : geometry(std::make_shared<const Geometry>(std::move(made))) {}

    /// Starts the copy, and says whether a frame can use it without waiting, as one that is not `hurried` always can.
    bool upload(gpu::Gpu& gpu, bool hurried);

    std::shared_ptr<const Geometry> geometry;
    std::optional<Storage> storage;
};

/// Every mesh. Number 0 is empty, and stands for a handle that names nothing.
class Meshes {
public:
    Meshes(gpu::Gpu& gpu, io::Assets& assets, Problems& problems);

    MeshHandle add();
    void remove(MeshHandle mesh);
    std::uint32_t number(MeshHandle mesh) const { return pool_.find(mesh) != nullptr ? mesh.index : 0; }

    /// The mesh keeps its shape until this one is on the GPU.
    void show(MeshHandle mesh, std::shared_ptr<Shape> shape);
    /// The same for a shape that is made in the background, once for all meshes that give this key. While one is being
    /// made, only the last to be asked for waits its turn. A failure is the problem of the node `owner`.
    void make(MeshHandle mesh, std::uint64_t key, std::uint64_t owner, std::function<MeshData()> make);

    /// Null while it has no shape.
    std::shared_ptr<const Geometry> geometry(MeshHandle mesh) const {
        const Entry* entry = pool_.find(mesh);
        return entry != nullptr && entry->shown ? entry->shown->geometry : nullptr;
    }
    /// Of one that has a shape.
    const Geometry& geometry(std::uint32_t number) const { return *geometry(handles_[number]); }
    /// Whether its first shape is on its way.
    bool awaited(MeshHandle mesh) const {
        const Entry* entry = pool_.find(mesh);
        return entry != nullptr && !entry->shown && entry->waiting;
    }

    /// Says that the mesh's vertices are to be moved anew, and returns how, for the caller to fill in. They are
    /// so many in all its poses. Throws Error if the show has no room for them.
    Deformation& deform(MeshHandle mesh, std::uint64_t vertices);
    const Deformation* deformation(MeshHandle mesh) const { return deformer_.find(mesh.index); }
    /// Makes it rigid again.
    void relax(MeshHandle mesh);
    /// The texture that raises it, if any does, and the news that that has changed.
    const std::shared_ptr<Texture>& heights(std::uint32_t number) const;
    void raise_again(std::uint32_t number);

    /// Takes in the shapes that have arrived. Returns true if some are still going up, which only a `hurried` frame
    /// waits for.
    bool settle(bool hurried);
    void send(bool whole);
    bool ready() const { return deformer_.ready(); }
    void read(gpu::Pass& pass, Shot& shot) const { deformer_.read(pass, shot); }
    /// For a pass that moves a deformed mesh's vertices itself, after `send`.
    Address write_deformed(gpu::Pass& pass) const { return deformer_.write(pass); }

    std::uint32_t triangle_count(std::uint32_t number) const { return triangle_counts_[number]; }

    Table<MeshRecord> table;
    std::vector<std::uint32_t> changed; ///< Since the scenes last heard.

private:
    struct Entry {
        std::shared_ptr<Shape> shown;
        std::shared_ptr<Shape> arriving;
        std::shared_ptr<io::Assets::Entry> made; ///< Or being made.
        std::uint64_t key = 0;
        std::uint64_t owner = 0;
        std::function<MeshData()> next;
        bool making = false;
        bool waiting = false;
        bool unsent = false;
        std::uint32_t version = 0;
    };

    void wait_for(MeshHandle mesh, Entry& entry);
    void start(Entry& entry);
    bool arrive(MeshHandle mesh, Entry& entry, bool hurried);
    void publish(MeshHandle mesh, Entry& entry, std::shared_ptr<Shape> shape);
    void reshape(std::uint32_t number);
    void renew(MeshHandle mesh, Entry& entry);
    void write_record(MeshHandle mesh, Entry& entry);

    gpu::Gpu& gpu_;
    io::Assets& assets_;
    Problems& problems_;
    Pool<MeshTag, Entry> pool_;
    std::vector<MeshHandle> waiting_;
    std::vector<MeshHandle> unsent_;
    Deformer deformer_;
    std::vector<MeshHandle> handles_; ///< This and the next are by number.
    std::vector<std::uint32_t> triangle_counts_;
    std::uint32_t versions_ = 0;
};

} // namespace ghost::scene
