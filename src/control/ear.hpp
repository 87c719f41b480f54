#pragma once

#include "control/claim.hpp"
#include "control/service.hpp"

namespace ghost::control {

/// Has a node run on each frame with an event on one of its topics, and on the frame after. Keep it in the node's
/// Local.
class Ear {
public:
    /// `node` is the node's key.
    Ear(Service& service, std::uint64_t node) : service_(service), node_(node), claim_(service) {}
    ~Ear() { tune({}); }

    /// In place of those before. For a Desk, they are `topic::mouse` and `topic::any_key`.
    void tune(std::span<const Topic> topics);
    Claim& claim() { return claim_; }
    const Service& service() const { return service_; }

private:
    Service& service_;
    std::uint64_t node_;
    std::vector<Topic> topics_;
    Claim claim_;
};

} // namespace ghost::control
