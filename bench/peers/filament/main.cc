// Draws a scene file (src/cli/bench/scene_file.hpp) with Filament 1.9 on Vulkan, and prints each round's ms a frame.
// Arguments: the scene file, the folder of the compiled materials, the picture to write, rounds, seconds.
#include <backend/Platform.h>
#include <filament/Camera.h>
#include <filament/ColorGrading.h>
#include <filament/Engine.h>
#include <filament/IndexBuffer.h>
#include <filament/IndirectLight.h>
#include <filament/LightManager.h>
#include <filament/Material.h>
#include <filament/RenderableManager.h>
#include <filament/Renderer.h>
#include <filament/Scene.h>
#include <filament/Skybox.h>
#include <filament/SwapChain.h>
#include <filament/Texture.h>
#include <filament/TextureSampler.h>
#include <filament/TransformManager.h>
#include <filament/VertexBuffer.h>
#include <filament/View.h>
#include <filament/Viewport.h>
#include <geometry/SurfaceOrientation.h>
#include <ibl/CubemapIBL.h>
#include <ibl/CubemapUtils.h>
#include <math/half.h>
#include <utils/EntityManager.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <utility>
#include <vector>

// The library exports this, and its header is not installed.
namespace filament::backend {
class VulkanPlatform;
struct VulkanDriverFactory {
    static Driver* create(VulkanPlatform*, const char* const* extensions, uint32_t count) noexcept;
};
} // namespace filament::backend

namespace {

using namespace filament;
using namespace filament::math;
using Clock = std::chrono::steady_clock;
using Floats = std::vector<float>;
using Pixel = std::array<uint8_t, 4>;

constexpr float pi = 3.14159265F;
/// Metres from the camera. ShadowOptions::shadowFar loses all shadows in this version, so casters are chosen here.
constexpr float shadow_reach = 80;
constexpr auto triangles = RenderableManager::PrimitiveType::TRIANGLES;

/// Filament's own platform asks for X11's extensions, which a server's driver may lack. Only windows use the platform.
struct Headless : backend::Platform {
    int getOSVersion() const noexcept override { return 0; }
    backend::Driver* createDriver(void*) noexcept override {
        const char* extensions[] = {"VK_KHR_surface", "VK_KHR_get_physical_device_properties2"};
        return backend::VulkanDriverFactory::create(reinterpret_cast<backend::VulkanPlatform*>(this), extensions, 2);
    }
};

template <typename T = float>
std::vector<T> read_list(std::istream& file) {
    uint32_t words = 0;
    file.read(reinterpret_cast<char*>(&words), 4);
    std::vector<T> list(size_t{words} * 4 / sizeof(T));
    file.read(reinterpret_cast<char*>(list.data()), size_t{words} * 4);
    return list;
}

float3 three(const Floats& list, size_t at) { return {list[at], list[at + 1], list[at + 2]}; }

/// Hands a list over to Filament, with the format if it is of pixels.
template <typename Descriptor = backend::BufferDescriptor, typename T, typename... Format>
Descriptor give(std::vector<T> list, Format... format) {
    auto* kept = new std::vector<T>(std::move(list));
    const auto release = [](void*, size_t, void* user) { delete static_cast<std::vector<T>*>(user); };
    return Descriptor(kept->data(), kept->size() * sizeof(T), format..., +release, kept);
}

struct Picture {
    explicit Picture(std::istream& file) : size(read_list(file)), pixels(read_list<Pixel>(file)) {}

    Floats size;
    std::vector<Pixel> pixels;
};

/// For a square picture whose side is a power of two.
Texture* make_texture(Engine& engine, Picture picture) {
    uint32_t side = picture.size[0];
    Texture* texture =
        Texture::Builder().width(side).height(side).levels(255).format(Texture::InternalFormat::SRGB8_A8).build(engine);
    for (size_t level = 0; side != 0; ++level, side /= 2) {
        std::vector<Pixel> half(side / 2 * (side / 2));
        for (size_t at = 0; at < half.size(); ++at) {
            const Pixel* from = &picture.pixels[(at / (side / 2) * 2 * side) + (at % (side / 2) * 2)];
            for (int part = 0; part < 4; ++part) {
                const auto light = [&](size_t step) { return float(from[step][part] * from[step][part]); };
                half[at][part] = std::lround(std::sqrt((light(0) + light(1) + light(side) + light(side + 1)) / 4));
            }
        }
        texture->setImage(engine, level,
                          give<Texture::PixelBufferDescriptor>(std::exchange(picture.pixels, half),
                                                               Texture::Format::RGBA, Texture::Type::UBYTE));
    }
    return texture;
}

/// As a background, as a prefiltered cube for reflections, and as spherical harmonics for matt light.
/// Texture::generatePrefilterMipmap uploads floats that the Vulkan backend does not convert, so this takes its steps.
void add_sky(Engine& engine, Scene& scene, const Picture& sky) {
    using ibl::Cubemap;
    constexpr int levels = 9;
    constexpr size_t side = 1 << (levels - 1);
    constexpr float weights[9] = {1, 2, 2, 2, 3.75, 3.75, 0.3125, 3.75, 0.9375};
    const int width = sky.size[0];
    const int height = sky.size[1];
    const auto each_texel = [](const Cubemap& cube, const auto& visit) {
        const size_t across = cube.getDimensions();
        for (size_t at = 0; at < 6 * across * across; ++at) {
            const auto face = Cubemap::Face(at / across / across);
            const size_t column = at % across, row = at / across % across;
            visit(*static_cast<float3*>(cube.getImageForFace(face).getPixelRef(column, row)),
                  cube.getDirectionFor(face, column, row), ibl::CubemapUtils::solidAngle(across, column, row));
        }
    };
    std::vector<ibl::Image> images(levels);
    std::vector<Cubemap> sharp;
    sharp.push_back(ibl::CubemapUtils::create(images[0], side));
    float3 harmonics[9] = {};
    each_texel(sharp[0], [&](float3& light, float3 way, float angle) {
        const float x = way.x, y = way.y, z = way.z;
        const int row = std::min<int>(std::acos(y) / pi * height, height - 1);
        const Pixel pixel = sky.pixels[(row * width) + (int((std::atan2(x, -z) / (2 * pi) + 0.5F) * width) % width)];
        light = Color::toLinear(float3(pixel[0], pixel[1], pixel[2]) / 255);
        const float terms[9] = {1, y, z, x, y * x, y * z, (3 * z * z) - 1, z * x, (x * x) - (y * y)};
        for (int term = 0; term < 9; ++term) {
            harmonics[term] += light * (angle / (4 * pi) * terms[term] * weights[term]);
        }
    });
    sharp[0].makeSeamless();
    for (int level = 1; level < levels; ++level) {
        sharp.push_back(ibl::CubemapUtils::create(images[level], side >> level));
        ibl::CubemapUtils::downsampleCubemapLevelBoxFilter(engine.getJobSystem(), sharp[level], sharp[level - 1]);
        sharp[level].makeSeamless();
    }
    Texture* cube = Texture::Builder()
                        .width(side)
                        .height(side)
                        .levels(levels)
                        .sampler(Texture::Sampler::SAMPLER_CUBEMAP)
                        .format(Texture::InternalFormat::R11F_G11F_B10F)
                        .build(engine);
    for (int level = 0; level < levels; ++level) {
        ibl::Image image;
        Cubemap blurred = ibl::CubemapUtils::create(image, side >> level);
        const float roughness = 1 - std::sqrt(1 - (level / (levels - 1.0F)));
        ibl::CubemapIBL::roughnessFilter(engine.getJobSystem(), blurred, sharp, roughness * roughness, 32, float3(1),
                                         true);
        std::vector<uint32_t> packed;
        each_texel(blurred, [&](float3 light, float3, float) {
            const auto bits = [&](int part, int drop) {
                return (getBits(half(light[part])) + (1U << drop >> 1)) >> drop;
            };
            packed.push_back(bits(0, 4) | bits(1, 4) << 11 | bits(2, 5) << 22);
        });
        cube->setImage(
            engine, level,
            give<Texture::PixelBufferDescriptor>(packed, Texture::Format::RGB, Texture::Type::UINT_10F_11F_11F_REV),
            Texture::FaceOffsets(packed.size() / 6 * 4));
    }
    scene.setIndirectLight(
        IndirectLight::Builder().reflections(cube).irradiance(3, harmonics).intensity(1).build(engine));
    scene.setSkybox(Skybox::Builder().environment(cube).build(engine));
}

utils::Entity add_entity(Scene& scene) {
    const utils::Entity entity = utils::EntityManager::get().create();
    scene.addEntity(entity);
    return entity;
}

/// At an exposure of 1, π lux make white white.
void add_lights(Engine& engine, Scene& scene, const Floats& sun, const Floats& points) {
    LightManager::ShadowOptions shadow;
    shadow.mapSize = 2048;
    shadow.shadowFarHint = shadow_reach;
    LightManager::Builder(LightManager::Type::DIRECTIONAL)
        .direction(three(sun, 0))
        .intensity(sun[3] * pi)
        .castShadows(true)
        .shadowOptions(shadow)
        .build(engine, add_entity(scene));
    for (size_t at = 0; at < points.size(); at += 8) {
        LightManager::Builder(LightManager::Type::POINT)
            .position(three(points, at))
            .color(three(points, at + 3))
            .intensityCandela(points[at + 6] * pi)
            .falloff(points[at + 7])
            .build(engine, add_entity(scene));
    }
}

Material* load_material(Engine& engine, const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    const std::string package(std::istreambuf_iterator<char>(file), {});
    return Material::Builder().package(package.data(), package.size()).build(engine);
}

struct Level {
    float first, count, error;
};

struct Object {
    float3 position, scale;
};

struct Mesh {
    /// One mesh that holds a copy of this for each object.
    Mesh merged(const std::vector<Object>& objects) const {
        Mesh all;
        for (const Object& object : objects) {
            for (size_t at = 0; at < positions.size(); ++at) {
                all.positions.push_back((positions[at] * object.scale) + object.position);
                all.normals.push_back(normalize(normals[at] / object.scale));
                all.uvs.push_back(uvs[at]);
            }
        }
        for (const Level& level : levels) {
            all.levels.push_back({float(all.indices.size()), level.count * objects.size(), level.error});
            for (size_t copy = 0; copy < objects.size(); ++copy) {
                for (size_t at = level.first; at < level.first + level.count; ++at) {
                    all.indices.push_back(indices[at] + (copy * positions.size()));
                }
            }
        }
        return all;
    }

    void upload(Engine& engine) {
        using Type = VertexBuffer::AttributeType;
        std::vector<short4> frames(normals.size());
        auto* turns =
            geometry::SurfaceOrientation::Builder().vertexCount(frames.size()).normals(normals.data()).build();
        turns->getQuats(frames.data(), frames.size());
        delete turns;
        vertex_buffer = VertexBuffer::Builder()
                            .vertexCount(positions.size())
                            .bufferCount(3)
                            .attribute(POSITION, 0, Type::FLOAT3)
                            .attribute(TANGENTS, 1, Type::SHORT4)
                            .normalized(TANGENTS)
                            .attribute(UV0, 2, Type::FLOAT2)
                            .build(engine);
        vertex_buffer->setBufferAt(engine, 0, give(positions));
        vertex_buffer->setBufferAt(engine, 1, give(frames));
        vertex_buffer->setBufferAt(engine, 2, give(uvs));
        index_buffer =
            IndexBuffer::Builder().indexCount(indices.size()).bufferType(IndexBuffer::IndexType::UINT).build(engine);
        index_buffer->setBuffer(engine, give(indices));
        bounds = RenderableManager::computeAABB(positions.data(), indices.data(), indices.size());
        engine.flushAndWait(); // Its queue of commands is small.
    }

    std::vector<float3> positions, normals;
    std::vector<float2> uvs;
    std::vector<uint32_t> indices;
    std::vector<Level> levels;
    VertexBuffer* vertex_buffer = nullptr;
    IndexBuffer* index_buffer = nullptr;
    Box bounds;
};

/// This Filament has no instancing, so the objects of a batch are merged.
class Batch {
public:
    Batch(Engine& engine, Scene& scene, std::istream& file, const std::vector<Mesh>& meshes,
          const std::vector<MaterialInstance*>& materials)
        : about_(read_list(file)), objects_(read_list<Object>(file)), path_(read_list<float3>(file)),
          entity_(add_entity(scene)) {
        const bool alone = objects_.size() == 1;
        Mesh merged;
        if (!alone) {
            merged = meshes[about_[0]].merged(objects_);
            merged.upload(engine);
        }
        const Mesh& mesh = alone ? meshes[about_[0]] : merged;
        levels_ = mesh.levels;
        RenderableManager::Builder(1)
            .boundingBox(mesh.bounds)
            .geometry(0, triangles, mesh.vertex_buffer, mesh.index_buffer, 0, levels_[0].count)
            .material(0, materials[about_[1]])
            .castShadows(casts_)
            .receiveShadows(true)
            .build(engine, entity_);
        if (alone) {
            place(engine, objects_[0].position);
        }
        engine.flushAndWait();
    }

    /// Moves it, says whether it casts a shadow, and takes the coarsest level that strays less than a pixel.
    void update(Engine& engine, size_t frame, float3 eye, float3 ahead, float focal) {
        if (!path_.empty()) {
            place(engine, path_[frame]);
        }
        const float allowed = (std::abs(dot(three(about_, 2) - eye, ahead)) - about_[5]) / (focal * about_[6]);
        size_t level = 0;
        while (level + 1 < levels_.size() && levels_[level + 1].error < allowed) {
            ++level;
        }
        RenderableManager& renderables = engine.getRenderableManager();
        const bool is_ground = objects_[0].position.y < 0;
        const bool casts = !is_ground && distance(three(about_, 2), eye) - about_[5] < shadow_reach;
        if (std::exchange(casts_, casts) != casts) {
            renderables.setCastShadows(renderables.getInstance(entity_), casts);
        }
        if (std::exchange(level_, level) != level) {
            renderables.setGeometryAt(renderables.getInstance(entity_), 0, triangles, levels_[level].first,
                                      levels_[level].count);
        }
    }

private:
    void place(Engine& engine, float3 position) const {
        TransformManager& transforms = engine.getTransformManager();
        transforms.setTransform(transforms.getInstance(entity_),
                                mat4f::translation(position) * mat4f::scaling(objects_[0].scale));
    }

    Floats about_;
    std::vector<Object> objects_;
    std::vector<float3> path_;
    utils::Entity entity_;
    std::vector<Level> levels_;
    size_t level_ = 0;
    bool casts_ = false;
};

std::vector<MaterialInstance*> make_materials(Engine& engine, const std::string& folder, const Floats& list,
                                              const std::vector<Texture*>& textures) {
    const Material* plain = load_material(engine, folder + "/plain.filamat");
    const Material* mapped = load_material(engine, folder + "/mapped.filamat");
    TextureSampler sampler(TextureSampler::MinFilter::LINEAR_MIPMAP_LINEAR, TextureSampler::MagFilter::LINEAR,
                           TextureSampler::WrapMode::REPEAT);
    sampler.setAnisotropy(8);
    std::vector<MaterialInstance*> materials;
    for (size_t at = 0; at < list.size(); at += 6) {
        const Texture* map = textures[list[at + 5]];
        MaterialInstance* material = materials.emplace_back((map != nullptr ? mapped : plain)->createInstance());
        material->setParameter("color", three(list, at));
        material->setParameter("roughness", list[at + 3]);
        material->setParameter("metallic", list[at + 4]);
        if (map != nullptr) {
            material->setParameter("map", map, sampler);
        }
    }
    return materials;
}

} // namespace

int main(int count, char** arguments) {
    std::ifstream file(count == 6 ? arguments[1] : "", std::ios::binary);
    if (!file) {
        std::fputs("usage: filament-peer SCENE MATERIALS PICTURE ROUNDS SECONDS\n", stderr);
        return 2;
    }
    file.exceptions(std::ios::failbit);
    const Floats head = read_list(file);
    const Floats views = read_list(file);
    const uint32_t width = head[0];
    const uint32_t height = head[1];
    const size_t frames = views.size() / 6;

    Headless platform;
    Engine& engine = *Engine::create(Engine::Backend::VULKAN, &platform);
    Scene& scene = *engine.createScene();
    const Floats sun = read_list(file);
    add_lights(engine, scene, sun, read_list(file));
    const Floats surfaces = read_list(file);
    add_sky(engine, scene, Picture(file));
    std::vector<Texture*> textures{nullptr};
    while (textures.size() < head[5]) {
        textures.push_back(make_texture(engine, Picture(file)));
    }
    const std::vector<MaterialInstance*> materials = make_materials(engine, arguments[2], surfaces, textures);
    std::vector<Mesh> meshes;
    while (meshes.size() < head[6]) {
        meshes.push_back({read_list<float3>(file), read_list<float3>(file), read_list<float2>(file),
                          read_list<uint32_t>(file), read_list<Level>(file)});
        meshes.back().upload(engine);
    }
    std::vector<Batch> batches;
    while (batches.size() < head[7]) {
        batches.emplace_back(engine, scene, file, meshes, materials);
    }

    Camera& camera = *engine.createCamera(utils::EntityManager::get().create());
    camera.setProjection(head[2], double(width) / height, head[3], head[4]);
    camera.setExposure(1);
    View& view = *engine.createView();
    view.setScene(&scene);
    view.setCamera(&camera);
    view.setViewport({0, 0, width, height});
    view.setAntiAliasing(View::AntiAliasing::NONE);
    view.setDithering(View::Dithering::NONE);
    view.setColorGrading(ColorGrading::Builder().toneMapping(ColorGrading::ToneMapping::LINEAR).build(engine));
    SwapChain* target = engine.createSwapChain(width, height, SwapChain::CONFIG_READABLE);
    Renderer& renderer = *engine.createRenderer();

    // Reading pixels back waits for the device. It reads so much from the corner, or nothing.
    std::vector<Pixel> picture(size_t{width} * height);
    const auto draw = [&](size_t frame, uint32_t read_width, uint32_t read_height) {
        const float3 eye = three(views, frame * 6);
        const float3 aim = three(views, (frame * 6) + 3);
        const float3 ahead = normalize(aim - eye);
        const float focal = height / (2 * std::tan(head[2] * pi / 360));
        camera.lookAt(eye, aim, {0, 1, 0});
        for (Batch& batch : batches) {
            batch.update(engine, frame, eye, ahead, focal);
        }
        // It refuses while two frames are in flight. Asking less and less often leaves the cores to a CPU driver.
        for (const auto began = Clock::now(); !renderer.beginFrame(target);) {
            std::this_thread::sleep_for((Clock::now() - began) / 20);
        }
        if (batches.size() > 4096) { // Their uniforms may overrun its queue, unless its own thread has emptied that.
            engine.flushAndWait();
        }
        renderer.render(&view);
        if (read_width != 0) {
            renderer.readPixels(0, 0, read_width, read_height,
                                {picture.data(), picture.size() * 4, Texture::Format::RGBA, Texture::Type::UBYTE});
        }
        renderer.endFrame();
        if (read_width != 0) {
            engine.flushAndWait();
        }
    };
    const auto ms_since = [](Clock::time_point then) {
        return std::chrono::duration<double, std::milli>(Clock::now() - then).count();
    };
    draw(frames - 1, 1, 1);
    const auto began = Clock::now();
    for (int round = 0; round < std::stoi(arguments[4]) && ms_since(began) < 1000 * std::stod(arguments[5]); ++round) {
        draw(0, 1, 1);
        const auto start = Clock::now();
        for (size_t frame = 1; frame < frames; ++frame) {
            draw(frame, frame + 1 == frames ? 1 : 0, 1);
        }
        std::printf("round: %.9g\n", ms_since(start) / double(frames - 1));
    }
    draw(frames - 1, width, height);
    std::ofstream(arguments[3], std::ios::binary).write(reinterpret_cast<char*>(picture.data()), picture.size() * 4);
    std::fflush(stdout);
    std::_Exit(0); // Taking the engine down would only cost time.
}
