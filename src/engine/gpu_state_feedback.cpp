#include "base/hash.hpp"
#include "engine/engine.hpp"
#include "engine/gpu_state.hpp"
#include "engine/owners.hpp"
#include "image/feedback.hpp"

#include <algorithm>
#include <map>

namespace ghost::engine {
namespace {

constexpr std::uint32_t shown_part = 0;
constexpr std::uint32_t next_part = 1;

class FeedbackState : public GpuState {
public:
    explicit FeedbackState(Engine& engine) : engine_(engine), feedback_(engine.images()) {}

    void list(std::vector<Piece>& pieces, bool held) override {
        if (!std::ranges::equal(stages_, feedback_.stages()) || std::ranges::contains(keys_, 0)) {
            find_keys();
        }
        for (std::size_t index = 0; index < stages_.size(); ++index) {
            const image::Wire stage = stages_[index];
            const auto add = [&](std::uint32_t part, image::Feedback::Held content) {
                if (content.image) {
                    const gpu::ImageSpec spec = engine_.gpu().spec(content.image);
                    // A node that is removed and added again has its old key, and a new stage.
                    const std::uint64_t version = hash(std::as_bytes(std::span(&stage, 1)), content.version);
                    pieces.push_back({{keys_[index], part, spec, spec.bytes()}, content.image, version});
                }
            };
            if (keys_[index] != 0 && feedback_.is_feedback(stage)) {
                add(shown_part, feedback_.shown(stage));
                add(next_part, held ? feedback_.next(stage) : image::Feedback::Held{});
            }
        }
    }

    void restore(CheckpointStore& store, std::int64_t frames_run) override {
        const bool same_frame = store.moment().frames_run == frames_run;
        feedback_.forget_next(frames_run > 0 && !(same_frame && store.moment().held));
        if (store.entries().empty()) {
            return;
        }
        engine_.evaluator().evaluate(); // A new engine has no stages yet.
        std::map<std::uint64_t, image::Wire> stages;
        for (const Owned& owned : find_owners(engine_.evaluator())) {
            if (feedback_.is_feedback(owned.stage)) {
                stages[owned.node->key] = owned.stage;
            }
        }
        for (const CheckpointStore::Entry& entry : store.entries()) {
            if (const auto found = stages.find(entry.key); found != stages.end()) {
                // What an earlier frame left comes after what it started from, and replaces it.
                const gpu::Image image = engine_.gpu().create_image(entry.spec);
                if (entry.part == next_part && same_frame) {
                    feedback_.set_next(found->second, image);
                } else {
                    feedback_.set_shown(found->second, image);
                }
                engine_.gpu().upload(image, store.bytes(entry));
            }
        }
    }

private:
    void find_keys() {
        stages_.assign_range(feedback_.stages());
        keys_.clear();
        const std::vector<Owned> owners = find_owners(engine_.evaluator());
        for (const image::Wire stage : stages_) {
            const Owned* owned = find_owner(owners, stage.index);
            keys_.push_back(owned != nullptr ? owned->node->key : 0);
        }
    }

    Engine& engine_;
    image::Feedback feedback_;
    std::vector<image::Wire> stages_;
    std::vector<std::uint64_t> keys_; ///< Of their nodes; 0 for one that is quarantined.
};

} // namespace

std::unique_ptr<GpuState> feedback_state(Engine& engine) { return std::make_unique<FeedbackState>(engine); }

} // namespace ghost::engine
