#pragma once

#include "shader/run/job.hpp"
#include "shader/run/supplies.hpp"

namespace ghost::shader {

/// Whether the pass may read the texture's mip levels.
bool wants_mips(const EffectPass& pass, const Texture& texture);

/// The show's pictures as an effect reads them: display-encoded with straight alpha, and in its way up.
class Imports {
public:
    Imports(gpu::Gpu& gpu, const Effect& effect, gpu::Label label);

    bool ready();
    /// Starts a painting.
    void begin() { ++painting_; }
    /// For a texture whose source is an input or a file. Null if there is no such picture.
    gpu::Image find(const Job& job, const EffectPass& pass, const Texture& texture);

private:
    struct Form {
        bool file;
        std::uint32_t index;
        bool cube;
        bool flip;
        bool linear_light;
        bool mips;

        bool operator==(const Form&) const = default;
    };
    struct Entry {
        Form form;
        Held<gpu::Image> image;
        std::uint64_t version = 0;
    };

    void convert(std::span<const Feed> feeds, Entry& entry);

    gpu::Gpu& gpu_;
    const Effect& effect_;
    gpu::Label label_;
    std::vector<Entry> entries_;
    std::uint64_t painting_ = 0;
};

} // namespace ghost::shader
