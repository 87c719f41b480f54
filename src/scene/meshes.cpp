#include "scene/meshes.hpp"

namespace ghost::scene {

Meshes::Meshes(gpu::Gpu& gpu, io::Assets& assets) : table(gpu, gpu::Label("scene.meshes")), gpu_(gpu), assets_(assets) {
    add();
}

MeshHandle Meshes::add() {
    const MeshHandle mesh = pool_.add({});
    triangle_counts_.resize(std::max<std::size_t>(triangle_counts_.size(), mesh.index + 1));
    errors_.resize(triangle_counts_.size());
    table.set(mesh.index, {});
    return mesh;
}

void Meshes::remove(MeshHandle mesh) {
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

void Meshes::make(MeshHandle mesh, std::uint64_t key, std::function<MeshData()> make) {
    Entry& entry = *pool_.find(mesh);
    if (std::exchange(entry.key, key) != key) {
        entry.next = std::move(make);
        start(entry);
        wait_for(mesh, entry);
    }
}

void Meshes::start(Entry& entry) {
    if (entry.next && !std::exchange(entry.making, true)) {
        entry.made =
            assets_.make(entry.key, [make = std::exchange(entry.next, {})] { return std::make_shared<Shape>(make()); });
    }
}

/// Returns false if its shape is going up.
bool Meshes::arrive(MeshHandle mesh, Entry& entry, bool hurried) {
    while (entry.making && (entry.made->content || !entry.made->error.empty())) {
        entry.making = false;
        if (entry.made->content) {
            entry.arriving = std::static_pointer_cast<Shape>(entry.made->content);
        } else {
            errors_[mesh.index] = entry.made->error;
            changed.push_back(mesh.index);
        }
        start(entry);
    }
    if (!entry.arriving) {
        return true;
    }
    Shape& shape = *entry.arriving;
    try {
        if (!shape.storage && !shape.geometry->bytes.empty()) {
            shape.storage.emplace(gpu_).fill({shape.geometry->bytes, shape.geometry});
        }
    } catch (const gpu::OutOfMemory& error) {
        shape.storage.reset();
        entry.arriving.reset();
        errors_[mesh.index] = error.what();
        changed.push_back(mesh.index);
        return true;
    }
    // A small one goes up with the frame that first draws it.
    constexpr std::size_t small_bytes = 65536;
    if (hurried && shape.geometry->bytes.size() > small_bytes && !gpu_.ready(gpu::Buffer(*shape.storage))) {
        return false;
    }
    publish(mesh, entry, std::move(entry.arriving));
    return true;
}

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
    return uploading;
}

void Meshes::publish(MeshHandle mesh, Entry& entry, std::shared_ptr<Shape> shape) {
    entry.shown = std::move(shape);
    entry.version = ++versions_;
    triangle_counts_[mesh.index] = entry.shown ? entry.shown->geometry->triangle_count : 0;
    errors_[mesh.index].clear();
    changed.push_back(mesh.index);
    table.set(mesh.index, {});
    if (entry.shown && !std::exchange(entry.unsent, true)) {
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
    for (Address* address : {&record.vertices, &record.attributes, &record.triangles, &record.meshlets, &record.lods}) {
        *address += base;
    }
    record.version = entry.version;
    table.set(mesh.index, record);
}

void Meshes::send(bool whole) {
    if (whole) { // On a new device they have new addresses.
        pool_.for_each([this](MeshHandle mesh, Entry& entry) { write_record(mesh, entry); });
    }
    for (const MeshHandle mesh : unsent_) {
        if (Entry* entry = pool_.find(mesh)) {
            write_record(mesh, *entry);
        }
    }
    unsent_.clear();
    table.send(whole);
}

} // namespace ghost::scene
