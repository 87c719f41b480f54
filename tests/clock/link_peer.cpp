#include "link_peer.hpp"

#include <ableton/Link.hpp>

namespace ghost::test {

struct LinkPeer::Link : ableton::Link {
    using ableton::Link::Link;

    std::chrono::microseconds born = clock().micros();
};

LinkPeer::LinkPeer(double tempo) : link_(std::make_unique<Link>(tempo)) { link_->enable(true); }

LinkPeer::~LinkPeer() = default;

std::size_t LinkPeer::peers() const { return link_->numPeers(); }

double LinkPeer::tempo() const { return link_->captureAppSessionState().tempo(); }

void LinkPeer::set_tempo(double tempo) {
    auto state = link_->captureAppSessionState();
    state.setTempo(tempo, link_->clock().micros());
    link_->commitAppSessionState(state);
}

double LinkPeer::beat() const { return link_->captureAppSessionState().beatAtTime(link_->clock().micros(), 4); }

double LinkPeer::anchor() const { return link_->captureAppSessionState().beatAtTime(link_->born, 4); }

} // namespace ghost::test
