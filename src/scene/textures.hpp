#pragma once

#include "image/painter.hpp"
#include "image/wire.hpp"
#include "scene/table.hpp"

#include <map>

namespace ghost::scene {

class Textures;

enum class Usage : std::uint8_t {
    color,
    data,     ///< Its numbers are those that a paint program shows, and not light.
    heights,  ///< The same, kept more finely.
    panorama, ///< It is also blurred (shading/panorama.glsl).
};

/// An image node's picture, with mip levels, as materials and lights sample it.
class Texture {
public:
    Texture(Textures& textures, image::Wire source, Usage use);
    /// One that never changes, and has no wire. Its alpha is straight.
    Texture(Textures& textures, const gpu::ImageSpec& spec, gpu::Contents contents);
    ~Texture();
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;

    std::uint32_t number() const { return place_.index; }
    /// Null until it has followed a picture.
    gpu::Image image() const { return image_; }
    /// For one that never changes. Returns whether a frame can use it, as one that is not `hurried` always can.
    bool arrive(bool hurried);
    /// Copies the picture on the wire, unless it has not changed.
    void follow(const image::Picture& picture, std::uint64_t epoch);
    /// Lets passes sample the copy, and returns a number that changes with it. Every later pass waits for the copy, so
    /// have all textures follow before any is published.
    std::uint64_t publish();

    const image::Wire wire;
    const Usage usage;

private:
    ReadImage blur();

    Textures& textures_;
    Handle<Texture> place_;
    gpu::Image image_;
    gpu::Image blurs_;
    std::uint64_t picture_version_ = 0;
    std::uint64_t epoch_ = 0;
    std::uint64_t copies_ = 0;
    bool published_ = true;
};

class Textures {
public:
    explicit Textures(gpu::Gpu& gpu) : table(gpu, gpu::Label("scene.materials")), gpu_(gpu) {}

    /// Shared by all who ask alike. Null if the wire is.
    std::shared_ptr<Texture> of(image::Wire wire, Usage usage);

    Table<TextureRecord> table;

private:
    friend class Texture;
    using Key = std::tuple<std::uint32_t, std::uint32_t, Usage>;

    gpu::Gpu& gpu_;
    Pool<Texture, bool> places_;
    std::map<Key, std::weak_ptr<Texture>> shared_;
};

} // namespace ghost::scene
