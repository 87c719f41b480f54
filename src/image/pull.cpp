#include "image/pull.hpp"

#include <algorithm>

namespace ghost::image {
namespace {

/// A kept image is freed once it has gone unread for this many frames, or been out of date this many times in a row.
constexpr std::int64_t most_idle_frames = 1200;
constexpr std::uint32_t most_redraws = 8;

const gpu::Label failed_label("image.failed");

bool is_fresh(const Plan::Node& node) {
    const Kept& kept = node.record->kept;
    return kept.image && kept.drawn >= node.record->changed && kept.form == node.form;
}

} // namespace

void Pull::schedule(std::span<const Wire> roots, Wire picture, Tick now) {
    now_ = now;
    picture_ = picture;
    ++schedules_;
    marks_.resize(plan.nodes.size());
    images_.resize(plan.nodes.size());
    due_.clear();
    for (const Wire root : roots) {
        const Record& record = stages_[root];
        want(plan.node_of(root), record.tapped || !record.structure.painting.always); // Or it is for its state alone.
    }
    for (std::size_t next = 0; next < due_.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
        want_inputs(due_[next]);
    }
    std::ranges::sort(due_);
}

void Pull::want(std::uint32_t node, bool keep) {
    const Plan::Node& wanted = plan.nodes[node];
    Mark& mark = marks_[node];
    if (mark.schedule != schedules_) {
        mark = {schedules_};
        Kept& kept = wanted.record->kept;
        if (wanted.group == Plan::none) {
            images_[node] = wanted.kind() == Kind::empty ? gpu::Image{} : wanted.record->texture;
        } else if (!lent.empty() && lent[node]) {
            images_[node] = lent[node];
        } else if (is_fresh(wanted) ||
                   (kept.image && kept.form == wanted.form && plan.groups[wanted.group].sits_out(stages_.frame))) {
            images_[node] = kept.image;
            kept.redraws = keep_ ? 0 : kept.redraws;
        } else {
            due_.push_back(node);
        }
        kept.read_frame = keep_ ? stages_.frame : kept.read_frame;
    }
    const bool slowed = wanted.group != Plan::none && plan.groups[wanted.group].period > 1;
    mark.keep |= keep_ && (keep || slowed || wanted.record->kept.image);
}

void Pull::want_inputs(std::uint32_t root) {
    const Plan::Node& reader = plan.nodes[root];
    for (const std::uint32_t member : plan.members(plan.groups[reader.group])) {
        for (const Plan::Use& use : plan.uses(plan.nodes[member])) {
            if (use.node == Plan::none || use.access == Access::constant) {
                continue;
            }
            // An image is worth keeping if it stands still while its reader moves, by habit or just now.
            if (const Plan::Node& input = plan.nodes[use.node]; input.group != reader.group) {
                want(use.node, (reader.moving && !input.moving) ||
                                   (reader.record->changed > last_drawn_ && input.record->changed <= last_drawn_));
            }
        }
    }
}

FusedKernel::State Pull::want_kernel(Plan::Group& group) {
    if (group.member_count == 1) {
        return FusedKernel::State::failed;
    }
    if (!group.kernel) {
        plan.write_recipe(group, recipe_);
        // On a GPU this shares the loading of arguments between pixels, and keeps more reads in flight.
        recipe_.block = wide_kernels && group.weight == group.member_count ? 2 : 1;
        group.kernel = fusion_.find(recipe_);
    }
    const FusedKernel::State state = fusion_.want(group.kernel);
    try {
        const bool rebuilding = state == FusedKernel::State::built && !stages_.gpu.ready(group.kernel->pipeline);
        return rebuilding ? FusedKernel::State::building : state;
    } catch (const gpu::OutOfMemory&) {
        return FusedKernel::State::failed;
    }
}

bool Pull::unfused_ready(const Plan::Group& group) try {
    gpu::Gpu& gpu = stages_.gpu;
    bool ready = true;
    for (const std::uint32_t member : plan.members(group)) {
        const Structure& structure = plan.nodes[member].record->structure;
        ready &=
            structure.op != nullptr ? gpu.ready(gpu.pipeline(*structure.op->shader)) : structure.painter->ready(gpu);
    }
    return ready;
} catch (const gpu::OutOfMemory&) {
    return true; // There is nothing to wait for, and drawing it reports the lack.
}

bool Pull::complete() {
    bool complete = true;
    for (const std::uint32_t root : due_) {
        Plan::Group& group = plan.groups[plan.nodes[root].group];
        const FusedKernel::State state = want_kernel(group);
        marks_[root].fused = state == FusedKernel::State::built;
        complete &= marks_[root].fused || (state == FusedKernel::State::failed && unfused_ready(group));
    }
    return complete;
}

bool Pull::drawable() {
    bool drawable = true;
    if (!complete()) {
        for (const std::uint32_t root : due_) {
            drawable &= marks_[root].fused || unfused_ready(plan.groups[plan.nodes[root].group]);
        }
    }
    return drawable;
}

bool Pull::warm() {
    bool warm = true;
    for (const Plan::Group& group : plan.groups) {
        warm &= unfused_ready(group);
    }
    return warm;
}

gpu::Image Pull::target(std::uint32_t node, bool keep, float scale) {
    gpu::Gpu& gpu = stages_.gpu;
    const Plan::Node& drawn = plan.nodes[node];
    const gpu::Format format = drawn.record->structure.painting.data ? gpu::Format::rgba32f : gpu::Format::rgba16f;
    const gpu::ImageSpec spec{scaled(drawn.record->extent.size, scale),
                              drawn.wire == picture_ ? gpu::Format::rgba8 : format};
    if (!keep) {
        if (spec.size.area() > largest_area_ && drawn.wire != picture_) {
            largest_area_ = spec.size.area();
            largest_ = drawn.wire;
        }
        try {
            return gpu.transient_image(spec);
        } catch (const gpu::OutOfMemory& error) {
            if (keep_) {
                stages_.starve(drawn.wire, error.what());
            }
            throw;
        }
    }
    Kept& kept = drawn.record->kept;
    const bool is_output = drawn.reader_count == 0 && !drawn.record->tapped;
    if (!kept.image || gpu.spec(kept.image) != spec) {
        gpu::Image image;
        try {
            image = gpu.create_image(spec);
        } catch (const gpu::OutOfMemory& error) {
            if (drawn.wire == picture_) {
                throw;
            }
            if (is_output) {
                stages_.starve(drawn.wire, error.what());
            }
            return target(node, false, scale);
        }
        if (!kept.image && !is_output) {
            kept_.push_back(drawn.wire);
        }
        gpu.destroy(std::exchange(kept.image, image));
    }
    kept.form = drawn.form;
    return kept.image;
}

std::uint32_t Pull::owner(std::uint32_t node) const {
    const Plan::Node& drawn = plan.nodes[node];
    return drawn.wire == picture_ ? gpu::no_owner : (drawn.record->part_of ? drawn.record->part_of : drawn.wire).index;
}

void Pull::draw_node(std::uint32_t node) {
    const Plan::Node& drawn = plan.nodes[node];
    stages_.gpu.set_owner(owner(node));
    if (drawn.kind() != Kind::painted) {
        dispatcher_.alone(plan, images_, node);
        return;
    }
    try {
        dispatcher_.painted(plan, images_, node);
        stages_.set_error(drawn.wire, "");
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const Error& error) {
        stages_.starved |= dynamic_cast<const gpu::OutOfMemory*>(&error) != nullptr;
        stages_.set_error(drawn.wire, error.what());
        stages_.gpu.clear(failed_label, images_[node]);
    }
}

void Pull::draw() {
    largest_ = {};
    largest_area_ = 0;
    for (const std::uint32_t root : due_) {
        const Plan::Group& group = plan.groups[plan.nodes[root].group];
        const Mark mark = marks_[root];
        const bool rescales = plan.nodes[root].wire == picture_ && group.scale != 1; // The picture keeps its size.
        stages_.gpu.set_owner(gpu::no_owner); // Resampling costs the same however small a stage is drawn.
        resampler_.fit_inputs(plan, images_, group, keep_);
        for (const std::uint32_t member : plan.members(group)) {
            const bool keep = mark.keep && member == root && !rescales;
            images_[member] = mark.fused && member != root ? gpu::Image{} : target(member, keep, group.scale);
            if (!mark.fused) {
                draw_node(member);
            }
        }
        if (mark.fused) {
            const auto members = plan.members(group); // The picture is no node's, so the one before it counts.
            stages_.gpu.set_owner(owner(members[members.size() - (plan.nodes[root].wire == picture_ ? 2 : 1)]));
            dispatcher_.fused(plan, images_, group);
        }
        resampler_.restore(images_);
        if (rescales) {
            const gpu::Image drawn = std::exchange(images_[root], target(root, mark.keep, 1));
            stages_.gpu.set_owner(gpu::no_owner);
            resample(stages_.gpu, drawn, images_[root], Form::encoded);
        }
        if (Kept& kept = plan.nodes[root].record->kept; kept.image == images_[root]) {
            kept.drawn = now_;
            ++kept.redraws;
        }
    }
    stages_.gpu.set_owner(gpu::no_owner);
    due_.clear();
    last_drawn_ = now_;
    drawn_serial_ = stages_.gpu.serial();
}

bool Pull::in_memory(std::uint32_t node) const {
    return due_.empty() && drawn_serial_ == stages_.gpu.serial() && node < marks_.size() &&
           marks_[node].schedule == schedules_ && stages_.gpu.exists(images_[node]);
}

void Pull::drop_unplanned() {
    for (const Wire wire : kept_) {
        const std::uint32_t node = plan.node_of(wire);
        if (Record* record = stages_.pool.find(wire);
            record != nullptr && (node == Plan::none || !plan.is_root(node))) {
            stages_.gpu.destroy(std::exchange(record->kept, {}).image);
        }
    }
    drop_idle();
}

void Pull::drop_idle() {
    resampler_.drop_idle();
    std::erase_if(kept_, [&](Wire wire) {
        Record* record = stages_.pool.find(wire);
        if (record != nullptr && !record->tapped &&
            (record->kept.redraws >= most_redraws || stages_.frame - record->kept.read_frame > most_idle_frames)) {
            stages_.gpu.destroy(std::exchange(record->kept, {}).image);
        }
        return record == nullptr || !record->kept.image;
    });
}

} // namespace ghost::image
