#include "image/pull.hpp"
#include "image/scaling/scales.hpp"
#include "image/standby.hpp"
#include "image/tap.hpp"

namespace ghost::image {

struct Compositor::State {
    State(gpu::Gpu& gpu, shader::Compiler& compiler, std::function<void()> on_ready)
        : stages(gpu), fusion(gpu, compiler, std::move(on_ready)) {
        stages.main = &main;
    }

    static void display(Stage& stage, Wire shown, Alpha alpha) {
        static const Operator& op = find_operator("display");
        stage.apply(op, {shown, alpha == Alpha::straight ? 1.0 : 0.0}, Sizing::show());
    }

    void give(Record& stage, gpu::Image texture);
    void step_feedback();
    void find_roots();
    void rescale();
    void redraw(std::uint32_t node);
    void spread_changes();
    void take_in_changes();
    /// The frame was not drawn. Unless a stage has just been left out for it, the output takes the error.
    void spoil(const gpu::OutOfMemory& error);

    Stages stages;
    Fusion fusion;
    Pull main{stages, fusion, true};
    Pull aside{stages, fusion, false};
    Preloader preloader;
    Stage picture{stages, false};
    Stage side_picture{stages, false};
    std::vector<Wire> roots; ///< Those that are shown, then each feedback stage's writer and what is always painted.
    std::size_t shown_roots = 1; ///< The picture, and what is tapped.
    std::vector<std::uint32_t> changed;
    Size show{1920, 1080};
    Size actual = show;
    Quality quality;
    bool rescaled = false; ///< The plan's scales are out of date.
    bool sheds = false;
    std::uint64_t plans = 0;
    std::vector<std::uint32_t> slowed; ///< The roots of the groups that are not drawn on every frame.
    bool fuse = true;
    bool writes = false; ///< This frame draws the writers.
    bool whole = false;
    bool outdated = false; ///< Every kept image is, though no stage has changed.
    std::uint32_t epoch = stages.gpu.epoch();
    Tick now = 0;
};

void Compositor::State::give(Record& stage, gpu::Image texture) {
    const Size size = stages.gpu.spec(texture).size;
    stage.texture = texture;
    stages.replan |= std::exchange(stage.structure.texture_size, size) != size;
}

void Compositor::State::step_feedback() {
    for (const Wire wire : stages.loops) {
        Record* stage = stages.pool.find(wire);
        if (stage == nullptr || !stage->writer) {
            continue;
        }
        if (Kept& written = stages[stage->writer].kept; written.drawn != stage->taken) {
            stage->taken = written.drawn;
            give(*stage, std::exchange(written.image, stage->texture));
            stages.touch(wire);
        }
    }
}

void Compositor::State::find_roots() {
    stages.loops.clear();
    roots.assign(1, picture.wire());
    Tap::add_roots(stages, quality.sheds, roots);
    shown_roots = roots.size();
    stages.pool.for_each([&](Wire wire, Record& stage) {
        if (stage.structure.painting.always && !stage.left_out) {
            roots.push_back(wire);
        }
        if (!stage.writer || stage.left_out) {
            return;
        }
        try {
            if (!stage.texture) {
                give(stage, stages.gpu.create_image({stage.extent.size}));
            }
            stages.loops.push_back(wire);
            roots.push_back(stage.writer);
        } catch (const gpu::OutOfMemory& error) {
            stages.starve(wire, error.what());
        }
    });
}

void Compositor::State::redraw(std::uint32_t node) {
    main.plan.nodes[node].record->changed = now;
    changed.push_back(node);
}

/// Takes in the quality, and has what it changes drawn again.
void Compositor::State::rescale() {
    Plan& plan = main.plan;
    set_scales(plan, quality, actual);
    slowed.clear();
    sheds = false;
    for (std::uint32_t index = 0; index < plan.nodes.size(); ++index) {
        const Plan::Node& node = plan.nodes[index];
        Record& record = *node.record;
        if (node.group == Plan::none) {
            continue;
        }
        const Plan::Group& group = plan.groups[node.group];
        if (record.scale != group.scale || record.bypasses != node.bypasses || record.slowed) {
            redraw(index);
        }
        record.scale = group.scale;
        record.bypasses = node.bypasses;
        record.slowed = group.period > 1;
        sheds |= node.bypasses;
        if (record.slowed && group.root == index) {
            slowed.push_back(index);
        }
    }
}

/// From the stages that were touched to all that read them.
void Compositor::State::spread_changes() {
    const Plan& plan = main.plan;
    for (const Wire wire : stages.touched) {
        if (Record* record = stages.pool.find(wire)) {
            record->touched = false;
            record->changed = now;
            if (plan.node_of(wire) != Plan::none) {
                changed.push_back(plan.node_of(wire));
            }
        }
    }
    stages.touched.clear();
    while (!changed.empty()) {
        const Plan::Node& node = plan.nodes[changed.back()];
        changed.pop_back();
        for (const std::uint32_t reader : plan.readers(node)) {
            if (std::exchange(plan.nodes[reader].record->changed, now) != now) {
                changed.push_back(reader);
            }
        }
    }
}

void Compositor::State::take_in_changes() {
    ++now;
    if (epoch != stages.gpu.epoch()) {
        epoch = stages.gpu.epoch();
        whole = false;
        outdated = true;
    }
    if (std::exchange(outdated, false)) { // Only here, or they would count as restless and fuse in another way.
        stages.touch_all();
    }
    const bool rewired = std::exchange(stages.rewired, false);
    if (rewired) {
        stages.resolve(show, actual);
        stages.replan = true;
    }
    preloader.start(stages, rewired);
    if (stages.replan) {
        find_roots();
        stages.replan = false;
        Plan& plan = main.plan;
        plan.build(stages, roots, fuse, quality.sheds);
        ++plans;
        rescaled = true;
        main.drop_unplanned();
        // A branch that was not shown has not heard of changes further up.
        for (const Plan::Node& node : plan.nodes) {
            const bool was_sheddable = node.record->sheddable();
            node.record->carried = false;
            for (const Plan::Use& use : plan.uses(node)) {
                if (use.node != Plan::none) {
                    node.record->changed = std::max(node.record->changed, plan.nodes[use.node].record->changed);
                    node.record->carried |= plan.nodes[use.node].moving;
                }
            }
            stages.replan |= quality.sheds && !was_sheddable && node.record->sheddable();
        }
    }
    if (std::exchange(rescaled, false)) {
        rescale();
    }
    // The readers of a slowed image must hear of a change that it sat out.
    for (const std::uint32_t root : slowed) {
        const Plan::Node& node = main.plan.nodes[root];
        if (!main.plan.groups[node.group].sits_out(stages.frame) && node.record->kept.drawn < node.record->changed) {
            redraw(root);
        }
    }
    spread_changes();
}

void Compositor::State::spoil(const gpu::OutOfMemory& error) {
    if (!stages.replan) {
        Record& shown = stages[picture.wire()];
        shown.part_of = shown.structure.inputs.front();
        stages.set_error(picture.wire(), error.what());
    }
    if (writes) {
        stages.distrust_writers();
    }
    outdated = true;
    stages.starved = true;
    whole = false;
}

Compositor::Compositor(gpu::Gpu& gpu, shader::Compiler& compiler, std::function<void()> on_ready)
    : state_(std::make_unique<State>(gpu, compiler, std::move(on_ready))) {
    set_output({});
    set_wide_kernels(!gpu.is_cpu());
}

Compositor::~Compositor() = default;

gpu::Gpu& Compositor::gpu() const { return state_->stages.gpu; }

Stages& Compositor::stages() { return state_->stages; }

void Compositor::set_size(Size show, Size actual) {
    stages().rewired |= std::exchange(state_->show, show) != show;
    stages().rewired |= std::exchange(state_->actual, actual) != actual;
}

void Compositor::set_output(Wire output, Alpha alpha) {
    State::display(state_->picture, stages().pool.find(output) != nullptr ? output : Wire{}, alpha);
}

void Compositor::set_fusion(bool fuse) { stages().replan |= std::exchange(state_->fuse, fuse) != fuse; }

void Compositor::set_wide_kernels(bool wide) {
    stages().replan |= std::exchange(state_->main.wide_kernels, wide) != wide;
}

void Compositor::set_quality(const Quality& quality) {
    if (state_->quality != quality) {
        stages().replan |= state_->quality.sheds != quality.sheds;
        state_->quality = quality;
        state_->rescaled = true;
    }
}

const Quality& Compositor::quality() const { return state_->quality; }

void Compositor::mark_post_effect(Wire stage) {
    stages().replan |= !std::exchange(stages()[stage].post_effect, true) && state_->quality.sheds;
}

void Compositor::prepare_scaling() { start_resampler(stages().gpu); }

Work Compositor::work(std::uint32_t stage_index) {
    const Plan& plan = state_->main.plan;
    const std::uint32_t node = stages().rewired ? Plan::none : plan.node_of(stage_index);
    return node == Plan::none ? Work{} : work_of(plan, node);
}

bool Compositor::sheds() const { return state_->sheds; }

bool Compositor::is_data(Wire stage) const {
    const Record* record = state_->stages.pool.find(stage);
    return record != nullptr && record->structure.painting.data;
}

std::uint64_t Compositor::plans() const { return state_->plans; }

void Compositor::begin_frame(bool runs) {
    State& state = *state_;
    if (runs) {
        state.step_feedback();
        state.stages.count_frame();
        state.main.drop_idle();
    }
    state.writes = runs || state.stages.writers_owed;
    state.take_in_changes();
    state.main.schedule(std::span(state.roots).first(state.writes ? state.roots.size() : state.shown_roots),
                        state.picture.wire(), state.now);
}

bool Compositor::building() {
    const bool complete = state_->main.complete();
    if (!complete) {
        state_->fusion.announce_pipelines();
    }
    return !complete;
}

bool Compositor::warm() {
    const bool warm = state_->main.warm() && state_->preloader.done();
    if (!warm) {
        state_->fusion.announce_pipelines();
    }
    return warm;
}

void Compositor::wait() {
    while (!state_->main.complete()) {
        state_->fusion.wait();
    }
}

bool Compositor::draw() {
    State& state = *state_;
    if (!state.main.drawable()) {
        state.fusion.announce_pipelines();
        return false;
    }
    const Kept& picture = state.stages[state.picture.wire()].kept;
    const Tick before = picture.drawn;
    try {
        state.main.draw();
    } catch (const gpu::OutOfMemory& error) {
        state.spoil(error);
        return false;
    }
    state.stages.writers_owed = false;
    state.stages.set_error(state.picture.wire(), "");
    state.whole = true;
    return picture.drawn != before;
}

gpu::Image Compositor::picture() const { return state_->stages[state_->picture.wire()].kept.image; }

gpu::Image Compositor::draw_aside(Wire stage, Alpha alpha) {
    State& state = *state_;
    const Wire root = state.side_picture.wire();
    State::display(state.side_picture, stage, alpha);
    state.take_in_changes();
    state.aside.plan.build(state.stages, {&root, 1}, false, state.quality.sheds);
    set_scales(state.aside.plan, state.quality, state.actual);
    state.aside.schedule({&root, 1}, root, state.now);
    state.aside.draw();
    return state.aside.image(root);
}

void Compositor::out_of_memory(const gpu::OutOfMemory& error) {
    const Wire largest = state_->main.largest();
    if (dynamic_cast<const gpu::FrameSkipped*>(&error) == nullptr && stages().pool.find(largest) != nullptr) {
        stages().starve(largest, error.what());
    }
    state_->spoil(error);
}

bool Compositor::whole() const { return state_->whole && state_->epoch == gpu().epoch(); }

bool Compositor::starved() const { return state_->stages.starved; }

void Compositor::retry() {
    stages().rewired = true;
    stages().pool.for_each([&](Wire wire, const Record& record) {
        if (!record.error.empty()) {
            stages().touch(wire);
        }
    });
}

std::span<const StageError> Compositor::errors() { return stages().errors(); }

} // namespace ghost::image
