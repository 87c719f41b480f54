#pragma once

#include "playing.hpp"

#include <fmt/format.h>

namespace ghost::test {

using testing::HasSubstr;
using testing::Not;

class Scripting : public Playing {
protected:
    /// A node called "s" that runs s.lua.
    static std::string node(std::string_view inputs = "", std::string_view name = "s") {
        return fmt::format(R"("{}": {{"type": "script.lua", "inputs": {{"file": "s.lua"{}{}}}}})", name,
                           inputs.empty() ? "" : ", ", inputs);
    }
    void script(std::string_view text) { folder.write("s.lua", text); }
    void write_show(std::string_view nodes) { folder.write("show.json", show_of(nodes)); }
    Finished run(std::vector<std::string> arguments) { return ghostlight(folder, std::move(arguments)); }

    /// The first element of a pin.
    Json first(std::string_view name) { return pin(name).at(0); }
    /// The names of a node's inputs and outputs, each after a space.
    std::string pins_of(std::string_view name) {
        const Json type = call("node_types", {{"node", name}})["types"][0];
        std::string names;
        for (const char* side : {"inputs", "outputs"}) {
            for (const Json& each : type[side]) {
                names += ' ' + each["name"].get<std::string>();
            }
        }
        return names;
    }
    std::string errors() { return status()["errors"].dump(); }
    void await_text(const char* member, std::string_view text) {
        await_status([&](const Json& now) { return now[member].dump().contains(text); });
    }
    void await_none(const char* member) {
        await_status([&](const Json& now) { return now[member].empty(); });
    }
    void await_restarts(int count) {
        await_status([count](const Json& now) { return now["restarts"] == count && now["gpu"]["state"] == "ok"; });
    }
};

} // namespace ghost::test
