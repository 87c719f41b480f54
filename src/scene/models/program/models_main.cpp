// The only process that runs Assimp. It prints a ModelReply.
#include "base/jobs.hpp"
#include "scene/limits.hpp"
#include "scene/models/program/parts.hpp"

#include <assimp/Importer.hpp>
#include <assimp/commonMetaData.h>
#include <assimp/postprocess.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <future>

namespace ghost::scene::importing {
namespace {

/// Adds a mesh to another. A list that only one of them has is filled out.
void merge(MeshData& into, const MeshData& mesh) {
    const auto first = static_cast<std::uint32_t>(into.positions.size());
    const auto join = [&](auto list, auto filler) {
        if (!(into.*list).empty() || !(mesh.*list).empty()) {
            (into.*list).resize(first, filler);
            (into.*list).append_range(mesh.*list);
            (into.*list).resize(first + mesh.positions.size(), filler);
        }
    };
    join(&MeshData::normals, glm::vec3(0));
    join(&MeshData::uvs, glm::vec2(0));
    join(&MeshData::colors, glm::vec4(1));
    into.positions.append_range(mesh.positions);
    std::ranges::transform(mesh.indices, std::back_inserter(into.indices),
                           [&](std::uint32_t index) { return first + index; });
    into.flat |= mesh.flat;
}

/// Finds the bounds and, if the model is read as one mesh, makes it so.
void survey(Import& import, Reading reading) {
    ModelFile& model = import.model;
    std::vector<glm::mat4> worlds;
    worlds.reserve(model.nodes.size());
    for (const ModelFile::Node& node : model.nodes) {
        worlds.push_back(node.parent == absent ? node.matrix : worlds[node.parent] * node.matrix);
    }
    model.low = glm::vec3(INFINITY);
    model.high = -model.low;
    MeshData whole;
    for (const ModelFile::Part& part : model.parts) {
        const MeshData mesh = at_rest(import, part, worlds);
        for (const glm::vec3& position : mesh.positions) {
            model.low = std::isfinite(glm::length(position)) ? glm::min(model.low, position) : model.low;
            model.high = std::isfinite(glm::length(position)) ? glm::max(model.high, position) : model.high;
        }
        if (reading != Reading::scene) {
            merge(whole, mesh);
        }
        if (whole.indices.size() / 3 > limits::mesh_triangles) {
            fail("as one mesh it has more than {} triangles", limits::mesh_triangles);
        }
    }
    if (!(model.low.x <= model.high.x)) {
        fail("none of its positions is a number");
    }
    if (reading != Reading::scene) {
        const glm::mat4 fit = reading == Reading::fitted_mesh ? model.fitting() : glm::mat4(1);
        std::ranges::for_each(whole.positions, [&](glm::vec3& position) { position = fit * glm::vec4(position, 1); });
        model = {.meshes = {{}}};
        import.meshes.clear();
        import.meshes.push_back(std::move(whole));
    }
}

void make_geometries(Import& import) {
    Jobs jobs;
    std::vector<std::future<Geometry>> made;
    for (MeshData& mesh : import.meshes) {
        std::packaged_task<Geometry()> task([&mesh] { return Geometry(std::move(mesh)); });
        made.push_back(task.get_future());
        jobs.add(std::move(task));
    }
    for (std::size_t index = 0; index < made.size(); ++index) {
        import.model.meshes[index].geometry = made[index].get();
    }
}

ModelFile read(Assimp::Importer& importer, const Folder& folder, const std::string& file, Reading reading) {
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene* scene = importer.ReadFile(file, aiProcess_Triangulate | aiProcess_GlobalScale);
    aiString format;
    if (scene != nullptr && scene->mMetaData != nullptr) {
        scene->mMetaData->Get(AI_METADATA_SOURCE_FORMAT, format);
    }
    const bool is_gltf = std::string_view(format.C_Str()).contains("glTF2");
    if (scene != nullptr && !is_gltf) {
        scene = importer.ApplyPostProcessing(aiProcess_JoinIdenticalVertices);
    }
    if (scene == nullptr || scene->mRootNode == nullptr) {
        fail("{}", importer.GetErrorString());
    }
    Import import{*scene, folder, is_gltf};
    add_parts(import);
    if (reading == Reading::scene) {
        add_materials(import);
        add_clips(import);
    }
    survey(import, reading);
    make_geometries(import);
    return std::move(import.model);
}

[[noreturn]] void answer(const std::string& file, Reading reading) {
    const rlimit memory{limits::model_memory_bytes, limits::model_memory_bytes};
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_DATA, &memory);
    setrlimit(RLIMIT_CORE, &no_core_file);
    setpriority(PRIO_PROCESS, 0, 10); // The frame comes first.
    Assimp::Importer importer;
    auto* const folder = new Folder(file);
    importer.SetIOHandler(folder); // Which takes it over.
    ModelReply reply;
    try {
        reply.model = read(importer, *folder, file, reading);
    } catch (const std::exception& error) {
        const std::string_view cause = error.what();
        reply.error =
            cause.contains("bad_alloc")
                ? fmt::format("cannot read {}: it needs more than {} GiB", file, limits::model_memory_bytes >> 30)
                : fmt::format("cannot read {}: {}", file, cause.substr(0, cause.find_last_not_of(" .\n") + 1));
    }
    reply.needs.assign_range(folder->needs());
    std::string bytes;
    append(bytes, reply);
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
    std::_Exit(written ? 0 : 1); // Taking a large scene apart is slow.
}

} // namespace
} // namespace ghost::scene::importing

int main(int argc, char** argv) try {
    if (argc != 3) {
        fmt::println(stderr, "This is Ghostlight's model importer. ghostlight starts it by itself.");
        return 2;
    }
    ghost::scene::importing::answer(std::filesystem::absolute(argv[2]),
                                    static_cast<ghost::scene::Reading>(std::stoi(argv[1])));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
