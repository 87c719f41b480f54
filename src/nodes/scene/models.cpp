#include "scene/models/models.hpp"

#include "base/nearest.hpp"
#include "nodes/follower.hpp"
#include "nodes/scene/family.hpp"
#include "scene/models/figure.hpp"

#include <charconv>

namespace ghost::nodes::scenes {
namespace {

using scene::Model;
using scene::ModelFile;
using scene::Reading;

constexpr Pin model_file = pin::file("file").doc("glTF 2.0, FBX or OBJ");
constexpr Pin fit = boolean("fit").doc("Centres it, and makes its longest side one metre");

SealedDeclaration declare(const std::filesystem::path& file, const ModelFile& model, std::vector<std::string> needs) {
    return seal(file, {.timed = !model.clips.empty(), .needs = std::move(needs)});
}

template <Reading How>
SealedDeclaration read_declaration(const std::filesystem::path& file) {
    scene::ModelReply reply = scene::read_model(file, How);
    if (!reply.error.empty()) {
        fail("{}", reply.error);
    }
    if (!reply.model.complaint.empty()) {
        fail("{}: {}", file.string(), reply.model.complaint);
    }
    std::erase_if(reply.needs, [](const std::string& need) { return !std::filesystem::exists(need); });
    return declare(file, reply.model, std::move(reply.needs));
}

/// A node's hold on a model file.
class ModelHold {
public:
    explicit ModelHold(const Context& context) : problem(world(context).problems, context.key) {}

    /// The last good model that is on the GPU, or null.
    const std::shared_ptr<Model>& request(const Context& context, Text file, Reading reading) {
        if (file != file_ || reading != reading_) {
            entry_ = file.empty() ? nullptr : world(context).models->open(file, reading);
            file_ = file;
            reading_ = reading;
        }
        if (!entry_) {
            shown_ = nullptr;
        } else if (entry_->content && entry_->content != shown_) {
            const auto model = std::static_pointer_cast<Model>(entry_->content);
            if (model->upload(world(context), context.services->hurried)) {
                shown_ = model;
                pins_ = declare(file, model->file, entry_->needs);
            }
            context.services->uploading |= shown_ != model;
        }
        if (shown_) {
            go_by(context, pins_);
        }
        return shown_;
    }

    std::string_view error() const {
        return entry_ && !entry_->error.empty() ? entry_->error : shown_ ? shown_->file.complaint : std::string_view();
    }

    scene::Problem problem;

private:
    std::string file_;
    Reading reading_ = Reading::scene;
    std::shared_ptr<io::Assets::Entry> entry_;
    std::shared_ptr<Model> shown_;
    SealedDeclaration pins_;
};

struct MeshFile {
    explicit MeshFile(const Context& context) : hold(context), mesh(world(context).meshes) {}

    ModelHold hold;
    scene::Owned<scene::Meshes> mesh;
    std::shared_ptr<Model> shown;
};

MeshHandle show_mesh(Context& context, Text file, bool fitted) {
    auto& [hold, mesh, shown] = context.local<MeshFile>(context);
    const std::shared_ptr<Model>& model = hold.request(context, file, fitted ? Reading::fitted_mesh : Reading::mesh);
    if (std::exchange(shown, model) != model) {
        world(context).meshes.show(mesh.handle,
                                   model ? model->shape(0) : std::make_shared<scene::Shape>(scene::Geometry()));
    }
    hold.problem.set(hold.error());
    return mesh.handle;
}

struct Playing {
    In<Text> clips;
    In<double> weights;
    In<double> times;
    double seconds; ///< That the clock adds.
    bool loops;
};

/// By its name or its number. Without either, the first.
std::uint32_t find_clip(const ModelFile& model, Text name) {
    std::size_t index = std::ranges::find(model.clips, name, &ModelFile::Clip::name) - model.clips.begin();
    if (std::size_t number = 0;
        index == model.clips.size() &&
        std::from_chars(name.data(), name.data() + name.size(), number).ptr == name.data() + name.size()) {
        index = number;
    }
    if (index >= model.clips.size()) {
        Nearest nearest(name);
        std::ranges::for_each(model.clips, [&](const ModelFile::Clip& clip) { nearest.offer(clip.name); });
        fail("the model has {} clips, and none is \"{}\"{}", model.clips.size(), name, nearest.hint());
    }
    return static_cast<std::uint32_t>(index);
}

void choose_plays(const ModelFile& model, const Playing& playing, std::size_t elements, scene::Figure::Stance& stance) {
    const auto& [clips, weights, times, seconds, loops] = playing;
    const std::size_t count = model.clips.empty() || weights.size() == 0 || times.size() == 0 ? 0 : clips.size();
    stance.poses =
        count == 0 ? 1
                   : std::clamp<std::size_t>(elements, 1, std::max(times.size(), (weights.size() + count - 1) / count));
    stance.plays.resize(stance.poses * count);
    for (std::size_t at = 0; at < count; ++at) {
        const std::uint32_t clip = find_clip(model, clips[at]);
        const double length = model.clips[clip].seconds;
        for (std::size_t pose = 0; pose < stance.poses; ++pose) {
            const double time = seconds + times[pose];
            stance.plays[(pose * count) + at] = {
                clip, scene::narrow(within(loops ? time - (length * std::floor(time / length)) : time, 0, length)),
                scene::narrow(within(weights[(pose * count) + at], 0, 1e6))};
        }
    }
}

struct Shown {
    explicit Shown(const Context& context) : hold(context), figure(world(context)) {}

    ModelHold hold;
    scene::Figure figure;
    scene::Figure::Stance stance;
};

NodeType model() {
    return node(
        "scene.model", "A model file with its materials and animation, once for each element of the longest spread.",
        {model_file, fit, pin::material("material").doc("Replaces all of its own"), position, rotation, scale,
         transform, tint, boolean("shadow", true).doc("Whether it casts one"),
         pin::string("clip").doc("Names or numbers of the clips to blend; at first, the first").may_be_empty(),
         fraction("weight", 1).doc("One for each clip, and then again for each further element").may_be_empty(),
         number("time").doc("Seconds into the clips. A spread gives each element a pose of its own").may_be_empty(),
         number("speed", 1).range(0, 4).doc("The show's seconds times this are added to the time"),
         boolean("loop", true),
         fraction("morphs", 0).doc("Added to the weights of the morph targets, in order").may_be_empty()},
        {pin::object("out"), pin::string("clips"), number("seconds").doc("The length of each clip")},
        [](Context& context, Text file, bool fitted, MaterialHandle material, In<Vec3> positions, In<Vec3> rotations,
           In<Vec3> scales, In<Matrix> transforms, In<Color> colors, bool shadow, In<Text> clips, In<double> weights,
           In<double> times, double speed, bool loops, In<double> morphs, Out<ObjectHandle> out, Out<Text> names,
           Out<double> lengths) {
            auto& [hold, figure, stance] = context.local<Shown>(context);
            figure.show(hold.request(context, file, Reading::scene));
            figure.dress(material, shadow);
            out.push(place(context, figure.object(), {positions, rotations, scales, transforms, colors}));
            hold.problem.set(hold.error());
            if (!figure.model()) {
                return;
            }
            const ModelFile& read = figure.model()->file;
            const std::size_t elements = world(context).objects.table.records[figure.object().index].count;
            try {
                choose_plays(read, {clips, weights, times, context.frame->seconds * speed, loops}, elements, stance);
            } catch (const Error& error) {
                hold.problem.set(error.what());
                stance = {};
            }
            stance.fitted = fitted;
            stance.morphs.resize(std::min(morphs.size(), read.weights.size()));
            for (std::size_t at = 0; at < stance.morphs.size(); ++at) {
                stance.morphs[at] = scene::narrow(morphs[at]);
            }
            figure.pose(stance);
            for (const ModelFile::Clip& clip : read.clips) {
                names.push(clip.name);
                lengths.push(clip.seconds);
            }
        });
}

} // namespace

void add_models(Registry& registry) {
    static constexpr Declarer scene_declarer{read_declaration<Reading::scene>};
    static constexpr Declarer mesh_declarer{read_declaration<Reading::mesh>};
    NodeType whole = model();
    whole.declarer = &scene_declarer;
    registry.add(std::move(whole));
    NodeType mesh = node("mesh.file", "All the parts of a model file as one mesh, at rest and without their materials.",
                         {model_file, fit}, {pin::mesh("out")},
                         [](Context& context, Text file, bool fitted) { return show_mesh(context, file, fitted); });
    mesh.declarer = &mesh_declarer;
    registry.add(std::move(mesh));
}

} // namespace ghost::nodes::scenes
