#include "booth.hpp"

#include "base/error.hpp"
#include "io/osc/packet.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace ghost::test {

void Booth::open(std::string nodes, const std::vector<std::string>& options, std::vector<std::string> environment) {
    std::ranges::replace(nodes, '\'', '"');
    Json show = Json::parse(show_of(nodes));
    show.update(settings);
    folder.write("show.json", show.dump());
    std::vector<std::string> arguments{"show.json"};
    arguments.append_range(options);
    host = std::make_unique<McpClient>(folder, arguments, std::move(environment));
    status();
}

void Booth::oscsend(std::vector<std::string> words, const std::string& to) const {
    words.insert(words.begin(), {"oscsend", to, std::to_string(port)});
    if (const Finished sent = run_process({std::move(words)}, std::chrono::minutes(1)); sent.exit.code != 0) {
        fail("oscsend {}: {}", sent.exit.describe(), sent.errors);
    }
}

std::string Booth::now(std::string_view names) {
    std::string values;
    for (const auto name : std::views::split(names, ' ')) {
        values += pin(std::string_view(name)).dump();
    }
    return values;
}

std::string Booth::next(std::string_view names) {
    step();
    return now(names);
}

void Booth::restart_engine() {
    const Json before = status();
    kill(before["engine_pid"], SIGKILL);
    await_status(
        [&](const Json& status) { return status["restarts"] > before["restarts"] && status["gpu"]["state"] == "ok"; });
}

std::string osc_message(std::string_view address, const std::vector<double>& numbers) {
    return io::write_osc({address, numbers}, 'f');
}

std::string osc_bundle(const std::vector<std::string>& elements) {
    std::string bundle("#bundle\0\xff\xff\xff\0\0\0\0\0", 16);
    for (const std::string& element : elements) {
        bundle.append_range(
            std::bit_cast<std::array<char, 4>>(std::byteswap(static_cast<std::uint32_t>(element.size()))));
        bundle += element;
    }
    return bundle;
}

} // namespace ghost::test
