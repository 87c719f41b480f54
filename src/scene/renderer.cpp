#include "scene/renderer.hpp"

#include "gpu/feature.hpp"
#include "image/compositor.hpp"
#include "image/scaling/resampler.hpp"
#include "scene/shooter.hpp"
#include "scene/world.hpp"
#include "shaders/scene_depth.hpp"
#include "shaders/scene_normals.hpp"

namespace ghost::scene {

double detail_under(int show_preset) { return show_preset == 2 ? 0.5 : 1; }

class Renderer::State {
public:
    /// One of the pictures. `shader` works it out from the visibility buffer, unless it is the light.
    struct Output : image::Painter {
        Output(State& owner, const gpu::Shader* kernel, image::Compositor& compositor, bool moving,
               image::Wire part_of = {})
            : state(owner), shader(kernel), stage(compositor, moving, part_of) {}

        bool ready(gpu::Gpu& /*gpu*/) override { return state.ready(shader); }
        void paint(gpu::Gpu& /*gpu*/, std::span<const image::Picture> inputs, const image::Picture& target) override {
            state.paint(shader, inputs, target);
        }

        State& state;
        const gpu::Shader* shader;
        image::Stage stage;
    };

    State(World& world, image::Compositor& compositor, bool moving, image::Wire part_of)
        : light(*this, nullptr, compositor, moving, part_of), depth(*this, &shaders::scene_depth, compositor, moving),
          normals(*this, &shaders::scene_normals, compositor, moving), owner(part_of), world_(world), gpu_(world.gpu),
          compositor_(compositor), moving_(moving) {}

    void describe(std::span<const ObjectHandle> objects, const RenderSettings& settings) {
        if (!shooter_ || !std::ranges::equal(shooter_->scene().roots, objects)) {
            std::shared_ptr<Scene> scene = world_.scene_of(objects);
            understudy_.reset();
            shooter_ = std::make_unique<Shooter>(world_, std::move(scene));
        }
        settings_ = settings;
    }

    void follow() {
        const image::Quality& quality = compositor_.quality();
        const Scene& scene = shooter_->scene();
        const image::Economies economies = moving_ ? quality.economies : image::Economies();
        const Effects before = shooter_->look().effects;
        const bool changed = shooter_->set(look_at(quality.preset, economies));
        if (std::exchange(economies_, economies) != economies && shooter_->look().effects != before) {
            shooter_->history().ease();
        }
        const bool next_frame = std::exchange(frame_, world_.frame()) != world_.frame();
        const image::Sizing sizing{.like = image::Wire(), .pixels = settings_.pixels};
        const Effects& effects = shooter_->look().effects;
        if (changed) {
            depth.stage.paint(depth, scene.wires(), sizing);
            normals.stage.paint(normals, scene.wires(), sizing);
        }
        if (changed || (next_frame && shooter_->history().is_settling())) {
            light.stage.paint(light, scene.wires(), sizing,
                              {.upscales = effects.antialiasing,
                               .soft_shadows = effects.reflections && scene.layout().shadow_maps != 0});
        }
        if (quality.rehearsal.scale == 0) {
            understudy_.reset();
        }
    }

    bool rehearses() const { return moving_; }

    Output light;
    Output depth;
    Output normals;
    const image::Wire owner;

private:
    Shooter::Look look_at(int show_preset, const image::Economies& economies) const {
        const Objects::Object* camera = world_.objects.find(settings_.camera);
        const int level = settings_.preset == Preset::show
                              ? show_preset
                              : std::to_underlying(settings_.preset) - std::to_underlying(Preset::balanced);
        const Scene& scene = shooter_->scene();
        return {settings_, camera != nullptr && camera->lens ? *camera->lens : Lens(),
                Effects(level, settings_.occlusion_radius > 0, economies), scene.fixtures(), scene.version()};
    }

    bool ready(const gpu::Shader* shader) const {
        return !gpu_.has(gpu::Feature::atomics64) || shooter_->ready(shader); // Without them, painting says why not.
    }

    void paint(const gpu::Shader* shader, std::span<const image::Picture> inputs, const image::Picture& target) {
        if (!gpu_.has(gpu::Feature::atomics64)) {
            fail("3D needs 64-bit atomics in buffers, which {} lacks", gpu_.name());
        }
        const image::Quality& quality = compositor_.quality();
        const Size full = image::scaled(target.size, narrow(1 / std::sqrt(target.share)));
        shooter_->scene().update(inputs);
        // An image that is larger than the picture is not supersampled.
        const auto cut = std::ranges::find(quality.reductions, owner, &image::Reduction::stage);
        const double scale = std::sqrt(target.share) / (cut != quality.reductions.end() ? cut->scale : 1);
        const double detail = target.detail * (scale > 1.01 ? detail_under(quality.preset) : 1);
        shooter_->draw(shader, target.image, detail, full.height);
        if (shader == nullptr && quality.rehearsal.scale != 0 && rehearses()) {
            rehearse(quality.rehearsal, full);
        }
    }

    void rehearse(const image::Rehearsal& rehearsal, Size full) {
        if (!understudy_) {
            understudy_ = std::make_unique<Shooter>(world_, world_.scene_of(shooter_->scene().roots));
        }
        understudy_->set(look_at(rehearsal.preset, {}));
        if (!understudy_->ready(nullptr)) {
            ++world_.missed_rehearsals;
            return;
        }
        gpu_.set_owner(image::Rehearsal::owner);
        const Size size = image::scaled(full, rehearsal.scale);
        const double detail = detail_under(rehearsal.preset);
        understudy_->draw(nullptr, gpu_.transient_image({size}), detail, full.height);
        gpu_.set_owner(owner.index);
    }

    World& world_;
    gpu::Gpu& gpu_;
    image::Compositor& compositor_;
    bool moving_;
    RenderSettings settings_;
    image::Economies economies_;
    std::uint64_t frame_ = 0;
    std::unique_ptr<Shooter> shooter_;
    std::unique_ptr<Shooter> understudy_; ///< While another preset is rehearsed.
};

Renderer::Renderer(World& world, image::Compositor& compositor, bool moving, image::Wire part_of)
    : world_(world), state_(std::make_unique<State>(world, compositor, moving, part_of)) {
    state_->describe({}, {});
    world.renderers.push_back(this);
}

Renderer::~Renderer() { std::erase(world_.renderers, this); }

void Renderer::describe(std::span<const ObjectHandle> objects, const RenderSettings& settings) {
    state_->describe(objects, settings);
}

void Renderer::follow() { state_->follow(); }

bool Renderer::rehearses_for(std::uint32_t owner) const { return state_->rehearses() && state_->owner.index == owner; }

image::Wire Renderer::light() const { return state_->light.stage.wire(); }
image::Wire Renderer::depth() const { return state_->depth.stage.wire(); }
image::Wire Renderer::normals() const { return state_->normals.stage.wire(); }

} // namespace ghost::scene
