#pragma once

#include "shader/reflection.hpp"

#include <set>

namespace ghost::shader {

/// What a dialect knows of a shader's uniforms and textures beyond their types, by their names. A uniform that is
/// not here becomes an input, and so does a texture.
struct Meanings {
    struct Filled {
        Fill fill = Fill::input;
        std::uint32_t least_rows = 1; ///< A uniform with fewer means something else.
        bool settable = false;        ///< It is an input too, which replaces the fill when it is set.
        std::uint32_t index = 0;
    };
    /// For a uniform that becomes an input.
    struct Hint {
        std::vector<double> value; ///< The numbers of the default. Too few repeat.
        std::optional<std::pair<double, double>> range;
        std::optional<Input::Kind> kind; ///< A toggle, a trigger or a colour, if the uniform has the shape for that.
    };

    std::map<std::string, Filled> fills{
        {"time", {Fill::time, 1, true}},
        {"resolution", {Fill::resolution, 2, true}},
        {"beat", {Fill::beat, 1, true}},
    };
    std::map<std::string, Hint> hints;
    std::map<std::string, Texture> textures; ///< But for what the module says: binding, shape and `combined`.
    Sampling sampling;                       ///< Of other textures, and of samplers.
};

/// Makes the parts of an effect from what its modules declare. Equal names in different passes are one thing.
///
/// - A struct's members go by their own names, or by their paths where two would have the same.
/// - A vec2 or vec3 called NAMEResolution is the size of the texture called NAME.
/// - A storage image is a persistent target. The one called `out`, `output`, `out_image`, `outputImage`, `result`,
///   `screen` or `dst` is shown; or else the first that holds colours.
/// - A storage buffer is a storage.
class Binder {
public:
    explicit Binder(Effect& effect) : effect_(effect) {}

    /// The index of the input that has the name, which is added if there is none. An underscore is added to its name
    /// for as long as that is `file` or is taken.
    std::uint32_t input(Input input);
    std::uint32_t image_input(const std::string& name) { return input({.name = name, .kind = Input::Kind::image}); }

    /// Adds the descriptors of one of the pass's stages to it.
    void bind(EffectPass& pass, const Reflection& reflection, const Meanings& meanings);

private:
    void bind(EffectPass& pass, const Reflection::Resource& resource, const Meanings& meanings);
    Uniform uniform(const std::string& name, const Reflection::Field& field, const Meanings& meanings);
    void choose_shown();

    Effect& effect_;
    std::map<std::pair<std::string, bool>, std::uint32_t> inputs_; ///< By name, and whether it is an image.
    std::set<std::string> taken_{"file"};
};

} // namespace ghost::shader
