#pragma once

#include "image/painter.hpp"
#include "image/stage.hpp"
#include "nodes/shaders/arguments.hpp"
#include "nodes/shaders/shaders.hpp"
#include "nodes/shaders/versions.hpp"

namespace ghost::nodes {

/// One shader node: it describes the node's stage, and paints it.
class Player : public image::Painter {
public:
    /// The pins that every shader node has.
    struct Settings {
        glm::dvec2 size{};
        bool data = false;
        bool rests = false;
        std::uint32_t elements = 0;
        double wrap = 0;
        double fade = 0;

        bool operator==(const Settings&) const = default;
    };

    Player(const graph::Context& context, bool compute);
    ~Player() override;

    image::Wire describe(const graph::Context& context, std::string_view file, const Settings& settings, bool reset);

    bool ready(gpu::Gpu& gpu) override;
    void paint(gpu::Gpu& gpu, std::span<const image::Picture> inputs, const image::Picture& target) override;

    // For Shaders.

    void prepare();
    bool loading() const { return versions_.loading(); }
    /// Has a picture that was softened to keep time drawn again.
    void sharpen();
    /// Polls the runner. Returns whether it has nothing more to tell.
    bool settle();
    void list_state(bool held, const Shaders::Visit& visit) const;
    /// Starts from the saved state, or from nothing.
    void restore();

private:
    void switch_to(const std::shared_ptr<Version>& version);
    void restart();
    /// Returns whether the stage's inputs have changed.
    bool gather_wires();
    void describe_stage();
    void complain();
    void paint_fade(gpu::Gpu& gpu, shader::Job job, const shader::Moment& fading, gpu::Image target);

    Services& services_;
    Shaders& shaders_;
    std::uint64_t key_;
    std::string file_;
    Settings settings_;
    Versions versions_;
    std::shared_ptr<Version> version_;         ///< The last that played.
    std::unique_ptr<shader::Runner> outgoing_; ///< Draws the old time during a fade, with a state of its own.
    Arguments arguments_;
    std::vector<image::Wire> wires_; ///< The images on its pins, and then those that it imports.
    image::Wire like_;               ///< The one whose size it has.
    std::vector<shader::Feed> pictures_;
    std::uint64_t frames_ = 0; ///< How many times its state has advanced.
    bool owes_step_ = false;   ///< It was put back to before the last frame, so its next painting advances.
    bool playing_ = false;
    bool unsettled_ = false;
    image::Stage stage_;
};

} // namespace ghost::nodes
