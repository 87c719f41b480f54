#pragma once

#include "engine/command.hpp"
#include "graph/netlist.hpp"

namespace ghost::engine {

/// Those of decks, cue lists, timelines, snapshots and state machines.
std::vector<Command> perform_commands();

/// The node that a command is for: the one that `node` names, or the only one of its type.
class Performer {
public:
    /// Throws Error if there is none, or it is of another type.
    Performer(const graph::Netlist& netlist, const Call& call, std::string_view type);

    std::string path() const { return std::string(netlist_.path(node_->entry)); }
    const graph::Netlist::Node& node() const { return *node_; }
    /// The value on an input.
    std::uint32_t input(std::string_view pin) const;
    /// Nothing if the input is wired.
    std::optional<graph::View> literal(std::string_view pin) const;
    /// The place of a name on an input, if it is there.
    std::optional<std::size_t> find(std::string_view pin, std::string_view name) const;
    /// Throws Error, with the nearest name, if it is not.
    std::size_t place(std::string_view pin, std::string_view name) const;

private:
    const graph::Netlist& netlist_;
    const graph::Netlist::Node* node_ = nullptr;
};

// The commands that edit the show.

std::optional<Reply> set_key(Session& session, const Call& call);
/// The three steps of capturing a snapshot: in the keeper, in the engine, and in the keeper again.
std::optional<Reply> check_capture(Session& session, const Call& call);
std::optional<Reply> read_parameters(Host& host, const Call& call);
Reply write_snapshot(Session& session, const Call& call, const Reply& parameters);

} // namespace ghost::engine
