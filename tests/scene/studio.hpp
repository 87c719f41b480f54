#pragma once

#include "support/program.hpp"

#include <map>

namespace ghost::test {

/// Builds a show of 3D nodes, and renders several views of it in one run of the program, whose pipelines take long to
/// build on the CPU driver. In inputs, which are JSON members, `@name` is a wire.
class SceneStudio {
public:
    static constexpr Size size{96, 64};

    /// Returns a wire from the node. Without a name it gets one of its own.
    std::string add(std::string_view type, std::string_view inputs = "", std::string name = "");
    /// A scene.render, with no tone mapping, whose output is to be looked at.
    void view(const std::string& name, std::string_view inputs, std::string_view output = "out");
    /// The same for any wire.
    void watch(const std::string& name, std::string_view wire);

    /// The camera "flat" looks along -z at a picture one metre high, and the material "glow" shows an object's colour.
    void add_props();
    /// A square of one metre that faces that camera.
    std::string card(std::string_view material, std::string_view placing = R"("scale": 1)");
    /// A view through it, at the preset `eco`.
    void flat(const std::string& name, std::string_view scene, std::string_view output = "out");

    /// Shows each view for `frames` frames, in turn. The node "frame" counts those from 0 for each.
    void render(int frames = 1);
    /// Once more, without this optional feature of the GPU.
    void render_without(const std::string& feature);
    const io::Picture& picture(const std::string& name, int frame = 0) const;
    /// x and y are in heights from the centre, y up.
    Rgba at(const std::string& name, double x = 0, double y = 0, int frame = 0) const;
    /// The mean light of a channel, in a small square on the middle row.
    double light(const std::string& name, int frame, double x = 0, int channel = 0) const;
    /// How many pixels differ by more than `tolerance` levels.
    int differing(const std::string& first, const std::string& second, int tolerance = 0, int frame = 0) const;

    /// With this image as its output.
    std::string show(std::string_view output) const;

    Scratch folder;

private:
    std::string nodes_;
    std::string watched_;
    std::map<std::string, int> places_;
    std::vector<io::Picture> pictures_;
    int count_ = 0;
    int frames_ = 1;
};

/// The 8-bit level of so much light.
int level(double light);

constexpr Rgba nothing{0, 0, 0, 0};
constexpr Rgba white{255, 255, 255, 255};
constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba green{0, 255, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};

/// A PNG of 16 by 16 pixels, whose quarters are red and green above, and blue and white below.
std::string quarters_png();
/// How many pixels are not clear.
int covered(const io::Picture& picture);

} // namespace ghost::test
