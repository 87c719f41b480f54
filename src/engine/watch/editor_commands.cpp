#include "base/files.hpp"
#include "base/hash.hpp"
#include "engine/catalog.hpp"
#include "engine/running.hpp"
#include "engine/session.hpp"
#include "engine/watch/commands.hpp"
#include "graph/declarations.hpp"
#include "show/reader.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace ghost::engine {
namespace {

namespace fs = std::filesystem;
using Answer = std::optional<Reply>;

constexpr std::size_t most_text_bytes = std::size_t{1} << 20;

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", hash(text)); }

Answer show_info(Session& session, const Call& call) {
    const OpenShow& show = session.show();
    return Reply{to_text({{"pid", getpid()},
                          {"file", real_path(show.document().file()).string()},
                          {"folder", show.checker().netlist().folder},
                          {"revision", show.revision()},
                          {"edited", call.flag("compare") ? show.has_unsaved_edits() : show.edited()},
                          {"links", show.checker().version()}})};
}

Answer list_running(Session& /*session*/, const Call& /*call*/) {
    Json shows = Json::array();
    for (const RunningShow& show : running_shows()) {
        shows.push_back({{"pid", show.process_id}, {"file", show.file.string()}});
    }
    return Reply{to_text({{"shows", std::move(shows)}})};
}

Answer declared_pins(Session& session, const Call& /*call*/) {
    const graph::Netlist& netlist = session.show().checker().netlist();
    std::map<const graph::NodeType*, Json> users;
    for (std::uint32_t entry = 0; netlist.declared && entry < netlist.entries.size(); ++entry) {
        if (const graph::NodeType* type = netlist.entries[entry].type; type != nullptr && type->declarer != nullptr) {
            users[type].push_back(netlist.path(entry));
        }
    }
    Json types = Json::array();
    for (auto& [type, nodes] : users) {
        types.push_back(describe_types(std::array{type})["types"][0]);
        types.back()["nodes"] = std::move(nodes);
    }
    std::string text = to_text({{"types", std::move(types)}});
    if (text.size() > most_reply_bytes) {
        fail("there are too many pins for one reply; ask node_types for each node");
    }
    return Reply{std::move(text)};
}

/// The real path of a source file that is in the show's folder, or that the show uses.
fs::path source_file(Session& session, const Call& call) {
    constexpr auto kinds = std::to_array<std::string_view>({".fs", ".frag", ".glsl", ".json", ".lua", ".vs", ".wgsl"});
    const fs::path folder = real_path(session.show().checker().netlist().folder);
    const std::string written = call.string("file").value_or("");
    const fs::path file = real_path(folder / written);
    if (written.contains('\0') || !std::ranges::contains(kinds, file.extension().native())) {
        fail("{} is not a shader, a script or a subpatch", written);
    }
    if (file == real_path(session.show().document().file())) {
        fail("{} is the show itself; use show_get, show_patch and show_save", written);
    }
    if (*file.lexically_relative(folder).begin() == ".." && !std::ranges::contains(session.files(), file, real_path)) {
        fail("{} is outside the show's folder, and the show does not use it", written);
    }
    return file;
}

Answer read_source(Session& session, const Call& call) {
    const fs::path file = source_file(session, call);
    const std::string text = read_file(file, most_text_bytes);
    if (!show::is_utf8(text) || text.contains('\0')) {
        fail("{} is not UTF-8 text", file.string());
    }
    return Reply{to_text({{"file", file.string()}, {"text", text}, {"hash", hash_of(text)}})};
}

Answer write_source(Session& session, const Call& call) {
    const fs::path file = source_file(session, call);
    const std::string text = call.string("text").value_or("");
    if (text.size() > most_text_bytes) {
        fail("the text is over the limit of {} bytes", most_text_bytes);
    }
    std::error_code ignored;
    const auto before = fs::exists(file, ignored) ? std::optional(read_file(file, most_text_bytes)) : std::nullopt;
    if (before && call.string("replaces") != hash_of(*before)) {
        fail("{} {}", file.string(), call.string("replaces") ? "has changed on disk since it was read" : "exists");
    }
    fs::create_directories(file.parent_path(), ignored);
    write_file(file, text, Durability::power_cut);
    if (before && session.show().checker().library().files().contains(file)) {
        const bool was_stale = session.show().stale_files().contains(file);
        session.file_changed(file);
        if (const auto stale = session.show().stale_files().find(file);
            stale != session.show().stale_files().end() && !was_stale) {
            const std::string reason = stale->second;
            write_file(file, *before, Durability::power_cut);
            session.file_changed(file);
            throw Error(reason);
        }
    }
    return Reply{to_text({{"file", file.string()}, {"hash", hash_of(text)}})};
}

} // namespace

std::vector<Command> editor_commands() {
    using Kind = Parameter::Kind;
    using Effect = Command::Effect;
    constexpr Parameter file{"file", Kind::string,
                             "Relative to the show. It must be in the show's folder, or one that the show uses.", true};
    return {
        {"show_info",
         "The show's `file`, the `folder` that its paths start from, its `revision`, whether it has been `edited` "
         "since it was saved, the host's `pid`, and `links`, which changes when any node's pins may have.",
         Effect::reads,
         {{"compare", Kind::boolean, "Compare it with what was saved, so that edits that were undone do not count."}},
         show_info},
        {"shows_running",
         "Every show that this user is playing on this machine, with its `pid` and `file`.",
         Effect::reads,
         {},
         list_running},
        {"declared_pins",
         "As node_types, for all the `nodes` whose shader or script declares pins, as far as those have loaded.",
         Effect::reads,
         {},
         declared_pins},
        {"file_read",
         "The `text` of a shader, a script or a subpatch of up to 1 MiB, and its `hash`.",
         Effect::reads,
         {file},
         read_source},
        {"file_write",
         "Writes a shader, a script or a subpatch, which the show then takes in. Check `status` for a shader's errors. "
         "A subpatch that would add an error is refused. Undo does not cover this.",
         Effect::destroys,
         {file,
          {"text", Kind::string, "All of it.", true},
          {"replaces", Kind::string, "The `hash` of what the file holds. Without it, the file must not exist."}},
         write_source},
    };
}

} // namespace ghost::engine
