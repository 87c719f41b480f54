#include "scene/renderer.hpp"

#include "gpu/feature.hpp"
#include "image/compositor.hpp"
#include "image/scaling/resampler.hpp"
#include "scene/shading/shading.hpp"
#include "scene/world.hpp"
#include "shaders/scene_depth.hpp"
#include "shaders/scene_normals.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.geometry");

Effects effects_of(const RenderSettings& settings, const image::Quality& quality) {
    const int level = settings.preset == Preset::show
                          ? quality.preset
                          : std::to_underlying(settings.preset) - std::to_underlying(Preset::balanced);
    return {.antialiasing = level >= 0,
            .occlusion = level >= 0 && settings.occlusion_radius > 0,
            .reflections = level > 0,
            .soft_shadows = level > 0 && !quality.economies.shadows_pcf};
}

/// A small picture can afford finer texels, and shows coarse ones more.
float shadow_coarseness(Size size, const Effects& effects) {
    return std::clamp(std::log2(static_cast<float>(size.height) / 360), -0.5F, effects.antialiasing ? 0.5F : 1.0F);
}

} // namespace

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
          normals(*this, &shaders::scene_normals, compositor, moving), world_(world), gpu_(world.gpu),
          compositor_(compositor), visibility_(gpu_), shading_(gpu_, visibility_) {}

    void describe(std::span<const ObjectHandle> objects, const RenderSettings& settings) {
        if (!scene_ || !std::ranges::equal(scene_->roots, objects)) {
            scene_ = world_.scene_of(objects);
            shading_.shadows.forget();
            shading_.history.forget();
            looks_ = 0;
        }
        if (std::exchange(settings_, settings).lod_error != settings.lod_error) {
            shading_.shadows.forget();
        }
    }

    void follow() {
        const Objects::Object* camera = world_.objects.find(settings_.camera);
        const Look now{settings_, camera != nullptr && camera->lens ? *camera->lens : Lens(),
                       effects_of(settings_, compositor_.quality()), scene_->version()};
        const bool changed = looks_ == 0 || now != look_;
        const bool next_frame = std::exchange(frame_, world_.frame()) != world_.frame();
        const image::Sizing sizing{.like = image::Wire(), .pixels = settings_.pixels};
        if (changed) {
            look_ = now;
            ++looks_;
            seen_.reset();
            depth.stage.paint(depth, scene_->wires(), sizing);
            normals.stage.paint(normals, scene_->wires(), sizing);
        }
        if (!look_.effects.antialiasing) {
            shading_.history.forget();
        }
        if (changed || (next_frame && shading_.history.is_settling())) {
            light.stage.paint(light, scene_->wires(), sizing,
                              {.upscales = look_.effects.antialiasing,
                               .soft_shadows = look_.effects.reflections && scene_->layout().shadow_maps != 0});
        }
    }

    Output light;
    Output depth;
    Output normals;

private:
    /// All that the pictures depend on, but for textures.
    struct Look {
        RenderSettings settings;
        Lens lens;
        Effects effects;
        std::uint64_t scene_version = 0;

        bool operator==(const Look&) const = default;
    };

    /// What the visibility buffer holds.
    struct Seen {
        View view;
        std::uint32_t stamp;
    };

    bool ready(const gpu::Shader* shader) const {
        if (!gpu_.has(gpu::Feature::atomics64)) {
            return true; // Painting says why not.
        }
        bool ready =
            shader != nullptr ? scene_->ready(*shader) : shading_.ready(*scene_, look_.effects, settings_.division);
        ready &= scene_->ready();
        ready &= visibility_.ready(*scene_, settings_.division);
        return ready;
    }

    Shot shot_at(Size size) const {
        const auto& [settings, lens, effects, version] = look_;
        return {.view = lens.view(size),
                .background = narrow(settings.background),
                .focus = narrow(lens.focus()),
                .lod_error = narrow(settings.lod_error),
                .shadows = {.soft = effects.soft_shadows ? 1U : 0U, .coarseness = shadow_coarseness(size, effects)},
                .culls = settings.culls ? 1U : 0U,
                .backdrop_focal = narrow(size.height / (2 * lens.slope)),
                .occlusion_radius = narrow(settings.occlusion_radius),
                .fog = {narrow(glm::dvec3(settings.fog)), narrow(settings.fog.w), narrow(settings.fog_thinning)}};
    }

    void paint(const gpu::Shader* shader, std::span<const image::Picture> inputs, const image::Picture& target) {
        if (!gpu_.has(gpu::Feature::atomics64)) {
            fail("3D needs 64-bit atomics in buffers, which {} lacks", gpu_.name());
        }
        scene_->update(inputs);
        const bool antialiased = shader == nullptr && look_.effects.antialiasing;
        const Size size =
            antialiased ? image::scaled(target.size, narrow(target.detail * settings_.scale)) : target.size;
        Shoot shoot(gpu_, *scene_, size, settings_.division, shot_at(size));
        if (antialiased) {
            shading_.history.begin(shoot.shot, world_.frame(), world_.is_held(), looks_ + scene_->texture_version(),
                                   world_.epoch());
        }
        if (!seen_ || seen_->stamp != scene_->stamp() || !same_bits(seen_->view, shoot.shot.view)) {
            seen_.reset();
            visibility_.draw(shoot, world_.epoch());
            seen_ = {shoot.shot.view, scene_->stamp()};
        }
        if (shader == nullptr) {
            shading_.draw(shoot, look_.effects, world_.epoch(), target.image);
            return;
        }
        gpu::Pass pass = gpu_.pass(label);
        visibility_.read(pass, shoot.shot);
        pass.dispatch(scene_->pipeline(*shader), shoot.pixels(),
                      PixelConstants{shoot.open(pass), pass.write(target.image)});
    }

    World& world_;
    gpu::Gpu& gpu_;
    image::Compositor& compositor_;
    std::shared_ptr<Scene> scene_;
    RenderSettings settings_;
    Look look_;
    std::uint64_t looks_ = 0; ///< How many this scene has had.
    std::uint64_t frame_ = 0;
    std::optional<Seen> seen_;
    Visibility visibility_;
    Shading shading_;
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

image::Wire Renderer::light() const { return state_->light.stage.wire(); }
image::Wire Renderer::depth() const { return state_->depth.stage.wire(); }
image::Wire Renderer::normals() const { return state_->normals.stage.wire(); }

} // namespace ghost::scene
