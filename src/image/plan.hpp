#pragma once

#include "image/recipe.hpp"
#include "image/stages.hpp"

namespace ghost::image {

struct FusedKernel;

/// The stages that some roots depend on, in order, and gathered into dispatches. It holds pointers into the stages, so
/// it is good until they are next rewired. Building it again reuses its memory.
class Plan {
public:
    static constexpr std::uint32_t none = UINT32_MAX;
    /// How many operators one kernel may hold. A bulky one counts as several.
    static constexpr std::uint32_t most_weight = 48;
    static constexpr std::uint32_t bulky_weight = 4;

    struct Use {
        std::uint32_t node = none; ///< None for what is not wired.
        Access access = Access::constant;
    };

    struct Node {
        Wire wire;
        Record* record;
        std::uint32_t first_use = 0;
        std::uint32_t use_count = 0;
        std::uint32_t first_reader = 0;
        std::uint32_t reader_count = 0;
        std::uint32_t group = none; ///< None unless it is drawn.
        Form form = Form::linear;   ///< Of its image.
        bool moving = false;
        bool bypasses = false; ///< It reads past a post effect that is shed.

        std::uint32_t weight() const {
            return kind() == Kind::pixels && record->structure.op->bulky ? bulky_weight : 1;
        }
        Kind kind() const { return record->left_out ? Kind::empty : record->structure.kind; }
    };

    /// Nodes that are drawn together. Only the root's image is needed outside.
    struct Group {
        std::uint32_t root;
        std::uint32_t first_member = 0;
        std::uint32_t member_count = 0;
        std::uint32_t weight = 0;
        std::shared_ptr<FusedKernel> kernel; ///< If it has several members, and has been wanted.
        float scale = 1;                     ///< Of each side, as it is drawn.
        float detail = 1; ///< What the scale would be, over what it is, if it follows a stage that upscales.
        bool upscaled = false;
        std::uint32_t period = 1; ///< It is drawn on one frame in this many.
        Wire reduced;             ///< The stage on whose account, if any.

        bool sits_out(std::int64_t frame) const { return period > 1 && (frame + reduced.index) % period != 0; }
    };

    void build(Stages& stages, std::span<const Wire> roots, bool fuse, bool shed);

    /// None if the stage is not in the plan.
    std::uint32_t node_of(Wire wire) const { return node_of(wire.index); }
    std::uint32_t node_of(std::uint32_t stage_index) const {
        return stage_index < node_of_.size() ? node_of_[stage_index] : none;
    }
    /// One for each input.
    std::span<const Use> uses(const Node& node) const { return {uses_.data() + node.first_use, node.use_count}; }
    std::span<const std::uint32_t> readers(const Node& node) const {
        return {readers_.data() + node.first_reader, node.reader_count};
    }
    /// In order, and so with the root last.
    std::span<const std::uint32_t> members(const Group& group) const {
        return {members_.data() + group.first_member, group.member_count};
    }
    bool is_root(std::uint32_t node) const {
        return nodes[node].group != none && groups[nodes[node].group].root == node;
    }

    /// Replaces `recipe` with that of the group's kernel, for one pixel a thread.
    void write_recipe(const Group& group, Recipe& recipe) const;

    std::vector<Node> nodes; ///< Each comes after all that it reads.
    std::vector<Group> groups;

private:
    struct Visit {
        Wire wire;
        std::uint32_t next_input;
    };
    /// What the readers of a node ask of it.
    struct Demand {
        std::uint32_t group = none; ///< Of the last reader that needs it drawn.
        bool in_memory = false;
        bool linear = false;
    };

    void add_tree(Stages& stages, Wire root);
    void add_node(Stages& stages, Wire wire, Record& record);
    /// The stage that is read in place of an input.
    Wire source(Stages& stages, Wire input) const;
    Access access(const Node& reader, bool same_pixel, std::uint32_t node) const;
    void join_group(std::uint32_t index, bool fuse);
    void list_members_and_readers();

    std::vector<std::uint32_t> node_of_;
    std::vector<Use> uses_;
    std::vector<std::uint32_t> readers_;
    std::vector<std::uint32_t> members_;
    std::vector<Visit> visits_;
    std::vector<Demand> demands_;
    bool shed_ = false;
};

} // namespace ghost::image
