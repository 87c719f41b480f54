#include "host.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "engine/running.hpp"
#include "support/eventually.hpp"
#include "support/program.hpp"

namespace ghost::test {

std::string small_show(std::string_view nodes, std::string_view settings) {
    return R"({"ghostlight": 1, "size": [64, 36], )" + std::string(settings) + R"( "nodes": {)" + std::string(nodes) +
           "}}";
}

Remote::Remote(const std::filesystem::path& file) {
    const bool found = eventually([&] {
        for (const engine::RunningShow& show : engine::running_shows()) {
            process_id = show.file == real_path(file) ? show.process_id : process_id;
        }
        return process_id != 0;
    });
    if (!found) {
        fail("nothing plays {}", file.string());
    }
    link_ = std::make_unique<editor::Link>(engine::connect_to_show(process_id), [] {});
    call("status");
}

editor::Reply Remote::ask(std::string_view command, std::string_view arguments) {
    std::optional<editor::Reply> reply;
    const std::uint64_t id = link_->call(command, arguments, [&](const editor::Reply& got) { reply = got; });
    eventually([&] {
        const bool closed = link_->closed();
        link_->deliver();
        return reply || closed;
    });
    link_->cancel(id);
    return reply.value_or(editor::Reply{.error = "no reply"});
}

Value Remote::call(std::string_view command, std::string_view arguments) {
    editor::Reply reply = ask(command, arguments);
    if (!reply.error.empty()) {
        throw Error(reply.error);
    }
    return {replies_.emplace_back(std::move(reply.json))};
}

std::string Remote::get(std::string_view path) {
    return std::string(Value{ask("show_get", R"({"path":)" + editor::quote(path) + '}').json}["value"].text);
}

Value Remote::pin(std::string_view name) {
    return call("pins_get", R"({"pins":[)" + editor::quote(name) + "]}")["pins"].at(0)["value"].at(0);
}

std::unique_ptr<Process> play(const Scratch& folder, const std::vector<std::string>& options,
                              std::vector<std::string> environment) {
    Launch launch{{ghostlight_program(), "play", "show.json", "--offscreen"}, std::move(environment), folder.path()};
    launch.arguments.append_range(options);
    return std::make_unique<Process>(launch);
}

} // namespace ghost::test
