#pragma once

#include "graph/context.hpp"
#include "graph/declarer.hpp"

#include <utility>

/// For a node whose file declares pins. Its type has a graph::Declarer, it loads the file as an asset, and on every
/// call it asks a Follower which version of the file to run:
///
///     const auto* loaded = local.ticket.request(assets, file); // The loader returns a shared_ptr<Script>.
///     if (const auto& script = local.follower.follow(context, loaded ? *loaded : nullptr)) {
///         run(*script, declared_inputs(context));
///     }
///
/// A node's pins change only when it asks, so the old version keeps its live inputs until the new one has its own.
namespace ghost::nodes {

inline const graph::DeclaredType& declared_type(const graph::Context& context) {
    return static_cast<const graph::DeclaredType&>(*context.type);
}

/// Whether the node's inputs and outputs are laid out as this declaration says.
inline bool linked_with(const graph::Context& context, const graph::Declaration& declaration) {
    const graph::SealedDeclaration& linked = declared_type(context).declaration;
    return linked && linked->id == declaration.id;
}

/// One for each of the linked declaration's inputs.
inline std::span<const graph::View> declared_inputs(const graph::Context& context) {
    const graph::SealedDeclaration& linked = declared_type(context).declaration;
    return context.inputs.last(linked ? linked->inputs.size() : 0);
}

/// Whether the show sets or wires one of those. If not, it holds its default.
inline bool is_set(const graph::Context& context, std::size_t declared_input) {
    return declared_type(context).set[context.inputs.size() - declared_inputs(context).size() + declared_input];
}

/// Tells the engine that the node goes by this declaration. If it is not linked with it, it soon will be, and is then
/// called again; a frame that has to be exact waits for that.
void go_by(const graph::Context& context, const graph::SealedDeclaration& declaration);

/// `Version` has a member `graph::SealedDeclaration pins`.
template <typename Version>
class Follower {
public:
    /// `latest` is the newest version that is ready to run, or null for none. Returns the version that the node's pins
    /// follow now: `latest` as soon as can be, and until then the one before, or null.
    const std::shared_ptr<Version>& follow(const graph::Context& context, const std::shared_ptr<Version>& latest) {
        if (awaited_ && linked_with(context, *awaited_->pins)) {
            playing_ = std::exchange(awaited_, nullptr);
        }
        if (!latest || (playing_ && !linked_with(context, *playing_->pins))) {
            playing_ = nullptr;
        }
        if (!awaited_ && latest != playing_) { // One at a time, so that whatever is linked next is a version held here.
            awaited_ = latest;
        }
        if (awaited_) {
            go_by(context, awaited_->pins);
            if (linked_with(context, *awaited_->pins)) {
                playing_ = std::exchange(awaited_, nullptr);
            }
        }
        return playing_;
    }

private:
    std::shared_ptr<Version> playing_;
    std::shared_ptr<Version> awaited_;
};

} // namespace ghost::nodes
