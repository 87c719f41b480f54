#include "scene/models/model.hpp"

#include "io/picture_file.hpp"
#include "scene/limits.hpp"

#include <fmt/format.h>

#include <atomic>

namespace ghost::scene {
namespace {

using Use = ModelFile::Image::Use;

/// In 8 bits, and opaque unless it is a colour.
std::shared_ptr<io::Picture> decode(ModelFile::Image& image) {
    auto picture = std::make_shared<io::Picture>(
        image.path.empty() ? io::decode_picture(std::exchange(image.bytes, {}), "its texture " + image.name)
                           : io::read_picture(image.path));
    std::byte* bytes = picture->memory.get();
    for (std::size_t at = 0; picture->depth == 16 && at < picture->size.area() * 4; ++at) {
        std::uint16_t wide = 0;
        std::memcpy(&wide, bytes + (2 * at), sizeof wide);
        bytes[at] = static_cast<std::byte>((wide + 128) / 257);
    }
    picture->depth = 8;
    for (std::size_t at = 3; image.use != Use::color && at < picture->size.area() * 4; at += 4) {
        bytes[at] = std::byte{UINT8_MAX};
    }
    return picture;
}

} // namespace

Model::Model(ModelFile read, const std::filesystem::path& path) : file(std::move(read)), pictures_(file.images.size()) {
    for (ModelFile::Mesh& mesh : file.meshes) {
        shapes_.push_back(std::make_shared<Shape>(std::exchange(mesh.geometry, {})));
    }
    std::vector<std::string> errors(file.images.size());
    std::atomic<std::uint64_t> texels = 0;
    Jobs jobs;
    for (std::size_t index = 0; index < file.images.size(); ++index) {
        jobs.add([&, index] {
            try {
                if (texels <= limits::model_texels) {
                    const std::shared_ptr<io::Picture> picture = decode(file.images[index]);
                    const bool is_data = file.images[index].use == Use::data;
                    pictures_[index] = {{.size = picture->size,
                                         .format = is_data ? gpu::Format::rgba8 : gpu::Format::rgba8_srgb,
                                         .mips = true},
                                        {picture->bytes(), picture}};
                    texels += picture->size.area();
                }
            } catch (const std::exception& error) {
                errors[index] = error.what();
            }
        });
    }
    jobs.wait();
    if (texels > limits::model_texels) {
        fail("cannot read {}: its textures have more than {} pixels in all", path.string(), limits::model_texels);
    }
    for (const std::string& error : errors) {
        file.complaint = file.complaint.empty() ? error : file.complaint;
    }
    if (!file.complaint.empty()) {
        file.complaint = fmt::format("{}: {}", path.string(), file.complaint);
    }
}

bool Model::upload(World& world, bool hurried) {
    if (!meshes_.empty()) {
        return true;
    }
    bool arrived = true;
    for (const std::shared_ptr<Shape>& shape : shapes_) {
        arrived &= shape->upload(world.gpu, hurried);
    }
    for (auto& [spec, contents, texture] : pictures_) {
        if (!texture && !contents.bytes.empty()) {
            texture = std::make_shared<Texture>(world.textures, spec, contents);
        }
        arrived &= !texture || texture->arrive(hurried);
    }
    if (!arrived) {
        return false;
    }
    for (const std::shared_ptr<Shape>& shape : shapes_) {
        world.meshes.show(meshes_.emplace_back(world.meshes).handle, shape);
    }
    for (const auto& [record, images] : file.materials) {
        Maps maps;
        std::ranges::transform(images, maps.begin(), [&](std::uint32_t image) {
            return image == absent ? nullptr : pictures_[image].texture;
        });
        world.materials.set(materials_.emplace_back(world.materials).handle, record, maps);
    }
    return true;
}

} // namespace ghost::scene
