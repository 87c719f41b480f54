#include "control/claim.hpp"

#include "base/hash.hpp"
#include "control/service.hpp"

namespace ghost::control {

void Claim::set(Event::Kind kind, std::string_view name, int udp_port) {
    if (!is(name, udp_port)) {
        tell(-1);
        kind_ = kind;
        name_ = name;
        udp_port_ = udp_port;
        topic_ = hash(name, udp_port);
        tell(1);
    }
}

void Claim::tell(double change) {
    if (topic_ != 0 && service_.is_live()) {
        const std::array numbers{change, static_cast<double>(udp_port_)};
        (kind_ < Event::Kind::reach_osc ? service_.claims() : service_.outgoing()).add({kind_, topic_, name_, numbers});
    }
}

} // namespace ghost::control
