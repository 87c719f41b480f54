#include "base/files.hpp"

#include "base/limits.hpp"
#include "gpu/gpu.hpp"
#include "graph/declare.hpp"
#include "graph/netlist.hpp"
#include "image/compositor.hpp"
#include "image/stage.hpp"
#include "io/assets.hpp"
#include "io/cube.hpp"
#include "io/picture_file.hpp"
#include "io/radiance.hpp"
#include "nodes/drawing/drawing.hpp"
#include "nodes/drawing/picture_hold.hpp"
#include "nodes/preload.hpp"
#include "nodes/services.hpp"
#include "video/still.hpp"

#include <algorithm>
#include <bit>

namespace ghost::nodes {
namespace {

using namespace graph;
using image::Wire;

/// Pixels that a loader made, and their one copy on the GPU, which is made on first use.
class Texture {
public:
    Texture(const gpu::ImageSpec& spec, gpu::Contents contents) : spec_(spec), contents_(std::move(contents)) {}

    gpu::Image on(gpu::Gpu& gpu) {
        if (!gpu_) {
            image_ = gpu.create_image(spec_, contents_);
            gpu_ = Owner(&gpu, {image_});
        }
        return image_;
    }

private:
    struct Destroy {
        gpu::Image image;
        void operator()(gpu::Gpu* gpu) const { gpu->destroy(image); }
    };
    using Owner = std::unique_ptr<gpu::Gpu, Destroy>;

    gpu::ImageSpec spec_;
    gpu::Contents contents_;
    gpu::Image image_;
    Owner gpu_;
};

/// Every node that names the file gives out the same stage, so it is converted, and kept, at most once.
struct PictureFile {
    struct Stages {
        Stages(image::Compositor& images, gpu::Image texture) : texels(images, false), out(texels.show(texture)) {
            if (const gpu::Format format = images.gpu().spec(texture).format;
                format != gpu::Format::rgba8_srgb && format != gpu::Format::rgba16f) {
                out = converted.emplace(images, false).apply(image::find_operator("file"), {texture}, {.like = out});
            }
        }

        image::Stage texels;
        std::optional<image::Stage> converted;
        Wire out;
    };

    Texture texture;
    std::unique_ptr<Stages> stages;
};

/// An opaque 8-bit picture needs no premultiplying, so the GPU's sampler can decode it as it is.
gpu::Format format_for(const io::Picture& picture) {
    if (picture.depth != 8) {
        return gpu::Format::rgba16;
    }
    std::uint32_t common = UINT32_MAX;
    const auto bytes = picture.bytes();
    for (std::size_t at = 0; at < bytes.size(); at += sizeof common) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, &bytes[at], sizeof pixel);
        common &= pixel;
    }
    return std::bit_cast<std::array<std::uint8_t, 4>>(common)[3] == UINT8_MAX ? gpu::Format::rgba8_srgb
                                                                              : gpu::Format::rgba8;
}

PictureFile load_picture(const std::filesystem::path& file) {
    std::string bytes = read_file(file, limits::picture_file_bytes);
    if (io::is_radiance(bytes)) {
        const auto light = std::make_shared<const io::Radiance>(io::decode_radiance(bytes, file.native()));
        return {{{light->size, gpu::Format::rgba16f}, {std::as_bytes(std::span(light->pixels)), light}}};
    }
    if (!io::is_picture(bytes)) {
        bytes = {};
        video::Still still = video::read_still(file);
        return {{still.spec, std::move(still.contents)}};
    }
    const auto picture = std::make_shared<const io::Picture>(io::decode_picture(std::move(bytes), file.native()));
    return {{{picture->size, format_for(*picture)}, {picture->bytes(), picture}}};
}

struct LutFile {
    io::Cube cube; ///< Without its entries.
    Texture table;
};

/// Lays the entries out as operators/lut.glsl reads them.
LutFile load_lut(const std::filesystem::path& file) {
    constexpr std::uint32_t row = 4096;
    io::Cube cube = io::read_cube(file);
    const auto count = static_cast<std::uint32_t>(cube.curves.entries.size() + cube.lattice.entries.size());
    const Size size{std::min(count, row), (count + row - 1) / row};
    const auto texels = std::make_shared<std::vector<glm::vec4>>(size.area());
    auto next = texels->begin();
    for (io::Cube::Table* table : {&cube.curves, &cube.lattice}) {
        for (const auto& [red, green, blue] : std::exchange(table->entries, {})) {
            *next++ = {red, green, blue, 1};
        }
    }
    return {std::move(cube), {{size, gpu::Format::rgba32f}, {std::as_bytes(std::span(*texels)), texels}}};
}

void throw_if_broken(const auto& ticket) {
    if (!ticket.error().empty()) {
        fail("{}", ticket.error());
    }
}

Wire show_file(Context& context, Text path) {
    auto& picture = context.local<PictureHold>();
    picture.request(*context.services, path);
    throw_if_broken(picture);
    return picture.wire();
}

struct Lut {
    explicit Lut(const Context& context) : stage(context.services->images, context.moving) {}

    io::Ticket<load_lut> ticket;
    image::Stage stage;
};

Wire apply_lut(Context& context, Wire input, Text path, double amount) {
    static const image::Operator& op = image::find_operator("lut");
    Lut& lut = context.local<Lut>(context);
    Wire out = input;
    if (LutFile* file = lut.ticket.request(context.services->assets, path)) {
        const auto rgb = [](const io::Cube::Rgb& color) { return Vec3(color[0], color[1], color[2]); };
        const auto& [curves, lattice] = file->cube;
        out = lut.stage.apply(op, {input, file->table.on(context.services->images.gpu()), amount,
                                   static_cast<double>(curves.side), rgb(curves.low), rgb(curves.high),
                                   static_cast<double>(lattice.side), rgb(lattice.low), rgb(lattice.high)});
    }
    throw_if_broken(lut.ticket); // Only now, so that the old table goes on following the inputs.
    return out;
}

} // namespace

struct PictureHold::Tickets {
    io::Ticket<load_picture> wanted;
    io::Ticket<load_picture> shown; ///< Keeps the wire alive.
};

PictureHold::PictureHold() : tickets_(std::make_unique<Tickets>()) {}

PictureHold::~PictureHold() = default;

void PictureHold::request(Services& services, std::string_view path) {
    PictureFile* file = tickets_->wanted.request(services.assets, path);
    if (!error().empty() && wire_) {
        return;
    }
    if (file != nullptr && !file->stages) {
        const gpu::Image texture = file->texture.on(services.images.gpu());
        if (services.hurried && !services.images.gpu().ready(texture)) {
            services.uploading = true;
            return;
        }
        file->stages = std::make_unique<PictureFile::Stages>(services.images, texture);
    }
    tickets_->shown = tickets_->wanted;
    wire_ = file == nullptr ? Wire{} : file->stages->out;
}

std::string_view PictureHold::error() const { return tickets_->wanted.error(); }

std::vector<std::string> named_pictures(const Netlist& netlist) {
    std::vector<std::string> files;
    for (const Netlist::FileUse& use : netlist.files) {
        if (const View paths = netlist.literal(use.value); netlist.entries[use.entry].type->name == "image.file") {
            files.emplace_back(paths.string(0));
        }
    }
    return files;
}

std::shared_ptr<void> preload_pictures(io::Assets& assets, const std::vector<std::string>& files) {
    const auto tickets = std::make_shared<std::vector<io::Ticket<load_picture>>>();
    for (const std::string& file : files) {
        tickets->emplace_back().request(assets, file);
    }
    return tickets;
}

void add_picture_files(Registry& registry) {
    registry.add(node("image.file", "A picture file, such as a PNG, JPEG, WebP or EXR, at its own size.",
                      {pin::file("file")}, {pin::image("out")},
                      [](Context& context, Text path) { return show_file(context, path); }));
    registry.add(node("image.lut", "Grades an image through a .cube look-up table.",
                      {pin::image("image"), pin::file("file"), pin::number("amount", 1).range(0, 1)},
                      {pin::image("out")}, [](Context& context, Wire input, Text path, double amount) {
                          return apply_lut(context, input, path, amount);
                      }));
}

} // namespace ghost::nodes
