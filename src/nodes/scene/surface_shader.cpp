#include "nodes/follower.hpp"
#include "nodes/scene/family.hpp"
#include "nodes/shaders/arguments.hpp"
#include "nodes/shaders/shaders.hpp"
#include "shader/run/uniforms.hpp"

namespace ghost::nodes::scenes {
namespace {

struct Version {
    std::shared_ptr<const Compiled> compiled;
    SealedDeclaration pins;
    std::shared_ptr<scene::Surfaces::Code> code;
};

/// A material that plays the last good version of its file.
class ShaderMaterial {
public:
    explicit ShaderMaterial(const Context& context)
        : services_(*context.services), world_(world(context)), material_(world_.materials), place_(world_.surfaces),
          problem_(world_.problems, context.key) {}

    MaterialHandle describe(const Context& context, Text file, std::uint32_t flags, double wrap, double fade) {
        if (file != file_) {
            entry_ = file.empty() ? nullptr : services_.shaders->open(file);
            file_ = file;
        }
        take_news();
        scene::MaterialRecord record = scene::Materials::plain;
        scene::Maps maps;
        record.flags = flags;
        if (const std::shared_ptr<Version>& version = follower_.follow(context, latest_)) {
            arguments_.gather(context, *version->compiled, {services_.shaders->fps, wrap, fade, services_.hurried});
            version->code->in_use = true;
            record.flags |= scene::has_shader;
            record.shader = version->code->code.id;
            record.parameters = 2 * place_.handle.index;
            record.fading = arguments_.fading ? static_cast<float>(1 - arguments_.progress) : 0;
            record.map.fill({.how = scene::repeating});
            std::ranges::transform(arguments_.wires, maps.begin(),
                                   [&](Wire wire) { return world_.textures.of(wire, scene::Usage::data); });
            send_uniforms(*version->compiled->effect, arguments_.moment, record.parameters);
            if (arguments_.fading) {
                send_uniforms(*version->compiled->effect, *arguments_.fading, record.parameters + 1);
            }
        }
        world_.materials.set(material_.handle, record, maps);
        problem_.set(entry_ && !entry_->error.empty() ? entry_->error : failure_);
        return material_.handle;
    }

private:
    void take_news() {
        if (const std::shared_ptr<void> content = entry_ ? entry_->content : nullptr; content != tried_ || !entry_) {
            tried_ = content;
            failure_.clear();
            next_ = nullptr;
            latest_ = entry_ ? latest_ : nullptr;
            const auto compiled = std::static_pointer_cast<const Compiled>(content);
            if (compiled && compiled->effect->surface) {
                next_ = std::make_shared<Version>(
                    compiled, compiled->pins,
                    world_.surfaces.offer(compiled->effect->passes[0].compute, services_.shaders->device()));
            } else if (compiled) {
                failure_ = std::filesystem::path(file_).filename().native() +
                           " is not a surface shader: GLSL with `void surface(inout Surface s)` and no `main`";
            }
        }
        if (next_ && world_.surfaces.serves(*next_->code, !services_.shaders->patient())) {
            latest_ = std::exchange(next_, nullptr);
        } else if (next_ && !next_->code->error.empty()) {
            failure_ = std::exchange(next_, nullptr)->code->error;
        }
        services_.uploading |= next_ != nullptr;
    }

    void send_uniforms(const shader::Effect& effect, const shader::Moment& moment, std::uint32_t number) {
        for (const shader::UniformBlock& block : effect.passes[0].blocks) {
            std::array<std::byte, scene::parameter_bytes> room{};
            const std::span bytes = std::span(room).first(block.bytes);
            shader::fill_uniforms(effect, {.inputs = arguments_.values, .moment = moment}, {.size = {1, 1}}, block,
                                  bytes);
            if (world_.surfaces.set_block(number, bytes)) {
                world_.materials.touch(material_.handle.index);
            }
        }
    }

    Services& services_;
    scene::World& world_;
    scene::Owned<scene::Materials> material_;
    scene::Owned<scene::Surfaces> place_;
    scene::Problem problem_;
    std::string file_;
    std::shared_ptr<io::Assets::Entry> entry_;
    std::shared_ptr<void> tried_;
    std::string failure_;
    std::shared_ptr<Version> next_; ///< Being linked.
    std::shared_ptr<Version> latest_;
    Follower<Version> follower_;
    Arguments arguments_;
};

} // namespace

void add_surface_shader(Registry& registry) {
    static constexpr auto alphas = std::to_array<std::string_view>({"opaque", "blend", "add"});
    NodeType type =
        node("material.shader", "A surface that a GLSL function describes.",
             {pin::file("file").doc("Its uniforms and textures are further pins"), choice("alpha", alphas),
              boolean("double_sided"), unlit,
              number("time_wrap", 14400).doc("Seconds after which the shader's time starts again; 0 for never"),
              number("time_fade", 5).range(0, 60).doc("Seconds of the crossfade that hides that")},
             {pin::material("out")},
             [](Context& context, Text file, double alpha, bool double_sided, bool is_unlit, double wrap, double fade) {
                 const auto mode = static_cast<AlphaMode>(alpha == 0 ? 0 : static_cast<int>(alpha) + 1);
                 return context.local<ShaderMaterial>(context).describe(
                     context, file, flags_for(mode, double_sided, is_unlit), wrap, fade);
             });
    type.declarer = &shader_declarer;
    registry.add(std::move(type));
}

} // namespace ghost::nodes::scenes
