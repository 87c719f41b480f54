#include "show/control_settings.hpp"

#include "show/json_text.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <cmath>

namespace ghost::show {

std::string ControlSettings::read(std::string_view key, std::string_view value) {
    if (key == "port") {
        const double port = json::number(value).value_or(0);
        const bool right = port >= 1 && port <= UINT16_MAX && port == std::floor(port);
        osc_port = right && osc_port != 0 ? static_cast<std::uint16_t>(port) : 0;
        return right ? ""
                     : fmt::format(R"("port" must be a whole number from 1 to 65535, not {})", json::excerpt(value));
    }
    const std::string address = json::is_string(value) ? json::unquote(value) : "?";
    if (address.empty() || address == "localhost") {
        return {};
    }
    if (in6_addr parsed{}; !address.contains('\0') &&
                           inet_pton(address.contains(':') ? AF_INET6 : AF_INET, address.c_str(), &parsed) == 1) {
        osc_bind = address;
        return {};
    }
    osc_port = 0;
    return fmt::format(R"("bind" must be an address of this machine, such as "192.168.1.20", or "0.0.0.0" for all of )"
                       "them, not {}",
                       json::excerpt(value));
}

} // namespace ghost::show
