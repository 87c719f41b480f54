#include "scene/meshes.hpp"

namespace ghost::scene {

bool Shape::upload(gpu::Gpu& gpu, bool hurried) {
    constexpr std::size_t small_bytes = 65536; // So little goes up with the frame that first draws it.
    try {
        if (!storage && !geometry->bytes.empty()) {
            storage.emplace(gpu).fill({geometry->bytes, geometry});
        }
    } catch (const gpu::OutOfMemory&) {
        storage.reset();
        throw;
    }
    return !hurried || !storage || geometry->bytes.size() <= small_bytes || gpu.ready(gpu::Buffer(*storage));
}

Meshes::Meshes(gpu::Gpu& gpu, io::Assets& assets, Problems& problems)
    : table(gpu, gpu::Label("scene.meshes")), gpu_(gpu), assets_(assets), problems_(problems), deformer_(gpu) {
    add();
}

MeshHandle Meshes::add() {
    const MeshHandle mesh = pool_.add({});
    triangle_counts_.resize(std::max<std::size_t>(triangle_counts_.size(), mesh.index + 1));
    handles_.resize(triangle_counts_.size());
    handles_[mesh.index] = mesh;
    table.set(mesh.index, {});
    return mesh;
}

void Meshes::remove(MeshHandle mesh) {
    deformer_.remove(mesh.index);
    publish(mesh, *pool_.find(mesh), nullptr);
    pool_.erase(mesh);
}

void Meshes::wait_for(MeshHandle mesh, Entry& entry) {
    if (!std::exchange(entry.waiting, true)) {
        waiting_.push_back(mesh);
    }
}

void Meshes::show(MeshHandle mesh, std::shared_ptr<Shape> shape) {
    Entry& entry = *pool_.find(mesh);
    entry.arriving = std::move(shape);
    wait_for(mesh, entry);
}

void Meshes::make(MeshHandle mesh, std::uint64_t key, std::uint64_t owner, std::function<MeshData()> make) {
    Entry& entry = *pool_.find(mesh);
    entry.owner = owner;
    if (std::exchange(entry.key, key) != key) {
        entry.next = std::move(make);
        start(entry);
        wait_for(mesh, entry);
    }
}

void Meshes::start(Entry& entry) {
    if (entry.next && !std::exchange(entry.making, true)) {
        entry.made = assets_.make(
            entry.key, [make = std::exchange(entry.next, {})] { return std::make_shared<Shape>(Geometry(make())); });
    }
}

/// Returns false if its shape is going up.
bool Meshes::arrive(MeshHandle mesh, Entry& entry, bool hurried) {
    while (entry.making && (entry.made->content || !entry.made->error.empty())) {
        entry.making = false;
        if (entry.made->content) {
            entry.arriving = std::static_pointer_cast<Shape>(entry.made->content);
        } else {
            problems_.set(entry.owner, entry.made->error);
        }
        start(entry);
    }
    if (!entry.arriving) {
        return true;
    }
    try {
        if (!entry.arriving->upload(gpu_, hurried)) {
            return false;
        }
        publish(mesh, entry, std::move(entry.arriving));
    } catch (const gpu::OutOfMemory& error) {
        entry.arriving.reset();
        problems_.set(entry.owner, error.what());
    }
    return true;
}

void Meshes::reshape(std::uint32_t number) {
    raise_again(number);
    changed.push_back(number);
}

Deformation& Meshes::deform(MeshHandle mesh, std::uint64_t vertices) {
    deformer_.reserve(mesh.index, vertices);
    reshape(mesh.index);
    return deformer_.edit(mesh.index);
}

void Meshes::relax(MeshHandle mesh) {
    if (deformation(mesh) != nullptr) {
        reshape(mesh.index);
        deformer_.remove(mesh.index);
    }
}

const std::shared_ptr<Texture>& Meshes::heights(std::uint32_t number) const {
    static const std::shared_ptr<Texture> none;
    const Deformation* deformation = deformer_.find(number);
    return deformation != nullptr ? deformation->heights : none;
}

void Meshes::raise_again(std::uint32_t number) { renew(handles_[number], *pool_.find(handles_[number])); }

bool Meshes::settle(bool hurried) {
    bool uploading = false;
    std::erase_if(waiting_, [&](MeshHandle mesh) {
        Entry* entry = pool_.find(mesh);
        if (entry != nullptr) {
            uploading |= !arrive(mesh, *entry, hurried);
            entry->waiting = entry->making || entry->arriving;
        }
        return entry == nullptr || !entry->waiting;
    });
    const auto vertex_count = [this](std::uint32_t number) {
        const std::shared_ptr<Shape>& shown = pool_.find(handles_[number])->shown;
        return shown ? shown->geometry->record.vertex_count : 0;
    };
    const auto displaced = [this](std::uint32_t number) { reshape(number); };
    if (!changed.empty()) {
        deformer_.lay_out(std::cref(vertex_count), std::cref(displaced));
    }
    return uploading;
}

void Meshes::publish(MeshHandle mesh, Entry& entry, std::shared_ptr<Shape> shape) {
    entry.shown = std::move(shape);
    triangle_counts_[mesh.index] = entry.shown ? entry.shown->geometry->triangle_count : 0;
    problems_.set(entry.owner, "");
    changed.push_back(mesh.index);
    table.set(mesh.index, {});
    renew(mesh, entry);
}

void Meshes::renew(MeshHandle mesh, Entry& entry) {
    entry.version = ++versions_;
    if (!std::exchange(entry.unsent, true)) {
        unsent_.push_back(mesh);
    }
}

void Meshes::write_record(MeshHandle mesh, Entry& entry) {
    entry.unsent = false;
    if (!entry.shown || !entry.shown->storage) {
        return;
    }
    MeshRecord record = entry.shown->geometry->record;
    const Address base = gpu_.constant(gpu::Buffer(*entry.shown->storage));
    for (Address* address :
         {&record.vertices, &record.attributes, &record.triangles, &record.meshlets, &record.lods, &record.tree}) {
        *address += base;
    }
    record.version = entry.version;
    deformer_.queue(mesh.index, *entry.shown->geometry, base, record);
    table.set(mesh.index, record);
}

void Meshes::send(bool whole) {
    // On a new device they have new addresses.
    if (deformer_.begin() || whole) {
        pool_.for_each([this](MeshHandle mesh, Entry& entry) { write_record(mesh, entry); });
    }
    for (const MeshHandle mesh : unsent_) {
        if (Entry* entry = pool_.find(mesh); entry != nullptr && entry->unsent) {
            write_record(mesh, *entry);
        }
    }
    unsent_.clear();
    table.send(whole);
    deformer_.send();
}

} // namespace ghost::scene
