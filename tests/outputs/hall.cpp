#include "hall.hpp"

#include "base/error.hpp"
#include "support/eventually.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netinet/in.h>

namespace ghost::test {

void await(std::string_view what, const std::function<bool()>& condition) {
    if (!eventually(condition)) {
        fail("waited in vain for {}", what);
    }
}

Json Hall::plain_show(Size size) {
    Json show = Json::parse(R"({"ghostlight": 1, "fps": 20, "output": "flat", "nodes": {
        "flat": {"type": "image.solid", "inputs": {"color": "#ffffff"}},
        "lfo": {"type": "time.lfo", "inputs": {"shape": "triangle", "frequency": 0.23}},
        "tint": {"type": "color.from_rgb", "inputs": {"green": {"from": "lfo"}, "blue": 0}},
        "wave": {"type": "image.solid", "inputs": {"color": {"from": "tint"}}},
        "fault": {"type": "debug.fault"}}})");
    show["size"] = {size.width, size.height};
    return show;
}

void Hall::play(const Json& show, Json venue, std::vector<std::string> options, std::vector<std::string> environment) {
    venue["ghostlight_venue"] = 1;
    folder.write("show.json", show.dump());
    folder.write("venue.json", venue.dump());
    start(std::move(options), std::move(environment));
}

void Hall::start(std::vector<std::string> options, std::vector<std::string> environment) {
    options.insert(options.begin(), {"show.json", "--venue", "venue.json"});
    environment.push_back("XDG_STATE_HOME=" + (folder / "state").string());
    host.reset();
    host = std::make_unique<McpClient>(folder, options, environment);
    status();
}

Json Hall::adding(const std::string& path, const Json& value) {
    return {{"patch", Json::array({{{"op", "add"}, {"path", path}, {"value", value}}})}};
}

void Hall::set(std::string_view node, std::string_view input, const Json& value) {
    host->call("show_patch", adding(fmt::format("/nodes/{}/inputs/{}", node, input), value));
}

void Hall::write_png(std::string_view name, Size size, const std::function<Rgba(int, int)>& color) {
    std::vector<std::byte> bytes;
    for (std::uint32_t index = 0; index < size.area(); ++index) {
        for (const int channel : color(static_cast<int>(index % size.width), static_cast<int>(index / size.width))) {
            bytes.push_back(static_cast<std::byte>(channel));
        }
    }
    folder.write(name, io::encode_png(bytes, size, true));
}

void Hall::restart_engine() {
    const Json before = status();
    kill(before["engine_pid"], SIGKILL);
    await("another engine", [&] {
        const Json now = status();
        return now["restarts"] > before["restarts"] && now["gpu"]["state"] == "ok";
    });
}

void Hall::with_no_engine(std::string_view what, const std::function<bool()>& condition) {
    int last = 0;
    await(what, [&] {
        if (const int engine = status()["engine_pid"]; engine != 0 && std::exchange(last, engine) != engine) {
            kill(engine, SIGKILL);
        }
        return condition();
    });
}

Controller::Controller(std::uint32_t group) : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    sockaddr_in local{.sin_family = AF_INET, .sin_addr = {htonl(group != 0 ? group : INADDR_LOOPBACK)}};
    const ip_mreq membership{local.sin_addr, {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof local;
    if ((group != 0 && setsockopt(socket_.get(), IPPROTO_IP, IP_ADD_MEMBERSHIP, &membership, sizeof membership) != 0) ||
        bind(socket_.get(), reinterpret_cast<sockaddr*>(&local), length) != 0 ||
        getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&local), &length) != 0) {
        fail_errno("cannot listen");
    }
    port_ = ntohs(local.sin_port);
}

Json Controller::fixture(std::string_view protocol, Json settings) const {
    settings.update({{"protocol", protocol}, {"address", "127.0.0.1"}, {"port", port_}});
    return settings;
}

Controller::Packet Controller::receive() const {
    Packet packet(2048);
    packet.resize(std::max<ssize_t>(recv(socket_.get(), packet.data(), packet.size(), 0), 0));
    return packet;
}

Controller::Packet Controller::await(std::string_view what, const std::function<bool(const Packet&)>& fits) const {
    Packet packet;
    test::await(what, [&] {
        while (!(packet = receive()).empty() && !fits(packet)) {
        }
        return !packet.empty();
    });
    return packet;
}

void Controller::await_levels(int universe, const Packet& levels) const {
    Packet last;
    try {
        await("", [&](const Packet& packet) {
            if (packet.size() == 530 && packet[14] + (packet[15] << 8) == universe) {
                last.assign(packet.begin() + 18, packet.begin() + 18 + std::ssize(levels));
            }
            return last == levels;
        });
    } catch (const Error&) {
        fail("universe {} has {}, and not {}", universe, last, levels);
    }
}

} // namespace ghost::test
