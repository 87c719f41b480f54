#include "nodes/scripts/scripts.hpp"

#include "base/time.hpp"
#include "graph/declare.hpp"
#include "graph/setback.hpp"
#include "io/assets.hpp"
#include "nodes/follower.hpp"
#include "nodes/scripts/lua/script.hpp"
#include "nodes/services.hpp"

namespace ghost::nodes {
namespace {

/// A call that spends its budget takes a good part of a frame. While the show plays, such calls are spaced out.
struct Version : lua::Script {
    using Script::Script;

    std::int64_t overrun_frame = -1;
    int overruns = 0; ///< In that frame, by all its nodes.
    std::string overrun;
};

std::shared_ptr<Version> load(const std::filesystem::path& file) { return std::make_shared<Version>(file); }

class ScriptNode {
public:
    void evaluate(graph::Context& context) {
        const auto* loaded = ticket_.request(context.services->assets, context.inputs[0].string(0));
        if (const auto& version = follower_.follow(context, loaded == nullptr ? nullptr : *loaded)) {
            run(context, version);
        } else if (!ticket_.error().empty()) {
            fail("{}", ticket_.error());
        } else {
            throw graph::NotReady();
        }
        if (!ticket_.error().empty()) {
            throw graph::Setback(std::string(ticket_.error()));
        }
    }

private:
    void run(graph::Context& context, const std::shared_ptr<Version>& version) {
        constexpr std::chrono::milliseconds rest(500);
        if (tried_ != version) {
            tried_ = version;
            sound_ = false;
            rests_until_ = {};
        }
        const int overruns = version->overrun_frame == context.frame->index ? version->overruns : 0;
        if (context.services->hurried && (overruns >= (sound_ ? 2 : 1) || (!sound_ && Clock::now() < rests_until_))) {
            fail("{}", overrun_.empty() ? version->overrun : overrun_);
        }
        try {
            version->run(context);
            sound_ = true;
            overrun_.clear();
        } catch (const lua::Overrun& error) {
            sound_ = false;
            rests_until_ = Clock::now() + rest;
            version->overrun_frame = context.frame->index;
            version->overruns = overruns + 1;
            version->overrun = overrun_ = error.what();
            throw;
        }
    }

    io::Ticket<load> ticket_;
    Follower<Version> follower_;
    std::shared_ptr<Version> tried_;
    bool sound_ = false; ///< That version has run for this node, and not overrun since.
    std::string overrun_;
    Clock::time_point rests_until_;
};

constexpr graph::Declarer declarer{.read = [](const std::filesystem::path& file) { return lua::Script(file).pins; },
                                   .has_outputs = true};

} // namespace

void add_scripts(graph::Registry& registry) {
    graph::NodeType type = graph::node(
        "script.lua",
        R"(Runs a Lua script, which declares the node's further inputs and its outputs: `input("x") output("out") )"
        R"(function run(inputs, state, clock) return inputs.x * clock.beat end`.)",
        {graph::pin::file("file")}, {},
        [](graph::Context& context, graph::Text) { context.local<ScriptNode>().evaluate(context); });
    type.declarer = &declarer;
    registry.add(std::move(type));
}

} // namespace ghost::nodes
