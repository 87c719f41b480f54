#include "base/files.hpp"
#include "engine/catalog.hpp"
#include "engine/command.hpp"
#include "engine/control/commands.hpp"
#include "engine/devices.hpp"
#include "engine/guard/replies.hpp"
#include "engine/host.hpp"
#include "engine/outputs/commands.hpp"
#include "engine/paging.hpp"
#include "engine/perform/commands.hpp"
#include "engine/physics_hashes.hpp"
#include "engine/session.hpp"
#include "engine/time/commands.hpp"
#include "engine/watch/commands.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::engine {
namespace {

using Kind = Parameter::Kind;
using Effect = Command::Effect;
using Answer = std::optional<Reply>;

constexpr Parameter wait_ms{
    "wait_ms", Kind::integer, "If there is nothing new, wait this long for something before replying.", false,
    0,         3'600'000};
constexpr Parameter discard{"discard", Kind::boolean, "Go ahead even though unsaved edits are lost."};

Reply revision_of(Session& session) { return {fmt::format(R"({{"revision":{}}})", session.show().revision())}; }

std::vector<Command> reading() {
    return {
        {"status",
         "Where the show stands: frames run, whether it is paused, the clock, the GPU, the document's revision, and "
         "`errors`, the nodes that are failing and why. Check it after an edit has been drawn.",
         Effect::reads,
         {},
         [](Session& session, const Call& call) { return session.status(call); }},
        {"node_types",
         "The node types, each with a line of docs and its input and output pins: their types, defaults, ranges and "
         "choices. An input marked `single` takes one element; the others take a spread (a list), and shorter spreads "
         "wrap. A `componentwise` type also works on vectors and colours. Families: " +
             family_names() + ".",
         Effect::reads,
         {{"type", Kind::string, "One type, such as image.blur, or a family, such as image. By default all of them."},
          {"node", Kind::string, "Instead, one node of the show, with the pins that its shader or script declares."}},
         [](Session& session, const Call& call) -> Answer {
             if (const auto node = call.string("node")) {
                 return session.list_pins(*node);
             }
             return Reply{to_text(describe_types(find_types(call.string("type").value_or(""))))};
         },
         [](Host& host, const Call& call) { return host.list_pins(call); }},
        {"show_get",
         "Reads the show's JSON document, or a part of it, as `value`, with the document's `revision`. A value too "
         "large "
         "for one reply comes in pages: ask again with the reply's `next_offset`.",
         Effect::reads,
         {{"path", Kind::string, "A JSON Pointer, such as /nodes/blur. By default the whole show."},
          {"offset", Kind::integer, "The first member or element to give; for the whole show, the first node."}},
         [](Session& session, const Call& call) -> Answer {
             return Reply{
                 page_of_show(session.show(), call.string("path").value_or(""), call.integer("offset").value_or(0))};
         }},
        {"pin_get",
         "The elements on an output pin as of the last frame that ran, as the list `value`; NaN and infinity are null. "
         "`count` is the length of the spread, which comes in pages if long: ask again with `next_offset`. For an "
         "image, use screenshot.",
         Effect::reads,
         {{"pin", Kind::string,
           R"("node.output", or "node" for its first output. A node inside a subpatch is "subpatch/node".)", true},
          {"offset", Kind::integer, "The first element to give."},
          {"limit", Kind::integer, "The most elements to give.", false, 1}},
         [](Session& session, const Call& call) { return session.check_output(*call.string("pin"), false); },
         [](Host& host, const Call& call) { return host.read_pin(call); }},
        {"screenshot",
         "A PNG of the show's output, or of any image node, with every edit so far. It advances nothing. While paused "
         "it waits for loads and compiles. A picture too large to send is halved until it fits.",
         Effect::reads,
         {{"node", Kind::string, R"(An image node, or "node.output". By default the show's output.)"},
          {"output", Kind::string,
           R"(Instead, what one of the venue's outputs is sent, with the master applied; "" for the show's own window.)"},
          {"max_side", Kind::integer, "Halve the picture until neither side is longer than this.", false, 1},
          {"alpha", Kind::boolean, "Keep straight alpha, instead of compositing over black."}},
         [](Session& session, const Call& call) {
             if (call.string("node") && call.string("output")) {
                 fail(R"(give "node" or "output", and not both)");
             }
             return call.string("node") ? session.check_output(*call.string("node"), true) : std::nullopt;
         },
         [](Host& host, const Call& call) { return host.screenshot(call); }},
        {"events",
         "What has happened, oldest first: each event has a `cursor`, a `frame` and a `kind`: node_failed, "
         "node_recovered, engine_restarted, saved, reloaded, reload_failed, conflict, opened, clock_source or "
         "clock_located; master_changed, venue_changed and output_changed; and PerfGuard's "
         "degraded, recovered, tripwire_at_ceiling and preset_refused. To follow them, pass "
         "the reply's `cursor` as `after`, with `wait_ms`. `missed` is true if some were too old to keep.",
         Effect::reads,
         {{"after", Kind::integer, "Only events with a higher cursor."}, wait_ms},
         [](Session& session, const Call& call) { return session.follow(session.events(), call); }},
        {"show_changes",
         "The patches that have been applied to the document by any client, undo or reload, oldest first, each with "
         "its "
         "`revision`. To keep a copy of the show, read it with show_get and then pass its revision as `after`, with "
         "`wait_ms`. If `missed` is true, read the show again.",
         Effect::reads,
         {{"after", Kind::integer, "Only changes with a higher revision."}, wait_ms},
         [](Session& session, const Call& call) { return session.follow(session.changes(), call); }},
    };
}

std::vector<Command> editing() {
    return {
        {"show_patch",
         R"(Edits the running show with a JSON Patch (RFC 6902), applied whole or not at all; a patch that would add an error is refused with the reason. )"
         R"(A show is {"ghostlight": 1, "size": [1920, 1080], "fps": 60, "output": NODE, "nodes": {NAME: {"type": TYPE, "inputs": {PIN: VALUE}}}}. )"
         R"(node_types lists the types and pins. A VALUE is a literal, a list of literals (a spread), a wire {"from": "node"} or {"from": "node.output"}, or a list of wires; an input left out has its default. )"
         R"(Colours are [r, g, b, a] from 0 to 1 in sRGB, or "#rrggbb". Positions are in image heights from the centre, y up, and angles in turns. Paths are relative to the show file. )"
         R"("output" names the image node that is shown. Wire time.clock or an LFO into an input to animate it; a cycle must pass through flow.delay or image.feedback. )"
         R"(Example: [{"op": "add", "path": "/nodes/time", "value": {"type": "time.clock"}}, {"op": "add", "path": "/nodes/clouds", "value": {"type": "image.noise", "inputs": {"evolve": {"from": "time.seconds"}}}}, {"op": "add", "path": "/output", "value": "clouds"}]. )"
         R"(To set an input, "add" at /nodes/NAME/inputs/PIN. Edits are not saved until show_save.)",
         Effect::changes,
         {{"patch", Kind::patch, "The operations, applied in order.", true},
          {"gesture", Kind::string,
           "Patches in a row with the same gesture, such as those of one drag, are one step of undo."},
          {"revision", Kind::integer, "Refuse unless the document is still at this revision."}},
         [](Session& session, const Call& call) -> Answer {
             const auto revision = call.integer("revision");
             if (revision && *revision != session.show().revision()) {
                 fail("the show is at revision {}, not {}", session.show().revision(), *revision);
             }
             session.show().patch(call.request().client, call.json("patch"), call.string("gesture").value_or(""));
             return revision_of(session);
         }},
        {"undo",
         "Takes back this client's last edit. It is refused if someone else has since changed the same thing.",
         Effect::changes,
         {{"skip", Kind::boolean, "Give up that step instead, to reach those before one that is refused."}},
         [](Session& session, const Call& call) -> Answer {
             session.show().undo(call.request().client, call.flag("skip"));
             return revision_of(session);
         }},
        {"redo",
         "Applies again the edit that this client last undid.",
         Effect::changes,
         {},
         [](Session& session, const Call& call) -> Answer {
             session.show().redo(call.request().client);
             return revision_of(session);
         }},
        {"show_save",
         "Writes the show to its file. It is refused if the file has changes that the running show has not taken in.",
         Effect::destroys,
         {{"overwrite", Kind::boolean, "Go ahead even though those changes are lost."}},
         [](Session& session, const Call& call) -> Answer {
             session.show().save(call.flag("overwrite"));
             return Reply{to_text({{"file", real_path(session.show().document().file()).string()},
                                   {"revision", session.show().revision()}})};
         }},
        {"show_reload",
         "Makes the running show what its file holds. Changes on disk are taken in by themselves; this settles a "
         "conflict with unsaved edits, and can be undone.",
         Effect::destroys,
         {discard},
         [](Session& session, const Call& call) -> Answer {
             session.show().revert(call.request().client, call.flag("discard"));
             return revision_of(session);
         }},
        {"show_recover",
         "Brings back unsaved edits that an earlier run of this show left, as one edit that can be undone. `status` "
         "lists them under journal.recoverable. It is refused if the show has since changed in the same places.",
         Effect::destroys,
         {{"name", Kind::string, "Which of them. By default the first."},
          {"discard", Kind::boolean, "Drop those edits for good instead."}},
         [](Session& session, const Call& call) -> Answer {
             return Reply{
                 to_text(session.journal().recover(call.request().client, call.string("name"), call.flag("discard")))};
         }},
        {"show_open",
         "Plays another show file from its start, with no state and no undo history. A paused host stays paused.",
         Effect::destroys,
         {{"file", Kind::string, "The show's path.", true},
          {"text", Kind::string,
           "The show's JSON, to play in place of what the file holds. The file then only says where paths start, and "
           "the show cannot be saved."},
          discard},
         [](Session& session, const Call& call) -> Answer {
             session.open(*call.string("file"), call.string("text"), call.flag("discard"));
             return std::nullopt;
         },
         [](Host& host, const Call&) -> Answer { return host.position(); }},
    };
}

std::vector<Command> transport() {
    return {
        {"clock_pause",
         "Holds the show on the last frame that ran, and ends any step of over 1000 frames.",
         Effect::changes,
         {},
         [](Session& session, const Call&) { return session.set_paused(true); },
         [](Host& host, const Call&) -> Answer { return host.pause(); }},
        {"clock_resume",
         "Plays on from where the show was held.",
         Effect::changes,
         {},
         [](Session& session, const Call&) { return session.set_paused(false); },
         [](Host& host, const Call&) -> Answer { return host.resume(); }},
        {"clock_step",
         "Pauses, then runs some frames as fast as they go, each exactly 1/fps long and as `ghostlight render` would "
         "draw it. Replies once they have run, with `frame`, the number of frames run so far.",
         Effect::changes,
         {{"frames", Kind::integer, "How many; 1 by default.", false, 0, 1'000'000'000}},
         nullptr,
         [](Host& host, const Call& call) { return host.step(call.id(), call.integer("frames").value_or(1)); }},
        {"node_release",
         "Lets a quarantined node run again. A node is quarantined when it crashes or hangs the engine, or twice loses "
         "the GPU; editing it releases it too.",
         Effect::changes,
         {{"node", Kind::string, "By default every quarantined node."}},
         [](Session& session, const Call& call) -> Answer {
             return session.release(call.string("node").value_or(""));
         }},
        {"quit",
         "Ends the show and the program. Unsaved edits are not saved, but a later show_recover can bring them back.",
         Effect::destroys,
         {{"discard", Kind::boolean, "Do not keep unsaved edits for show_recover."}},
         [](Session& session, const Call& call) -> Answer {
             if (call.flag("discard")) {
                 session.journal().abandon();
             }
             session.quit();
             return Reply{};
         }},
    };
}

} // namespace

std::span<const Command> commands() {
    static const std::vector<Command> table = [] {
        std::vector<Command> all = reading();
        all.append_range(editing());
        all.append_range(watch_commands());
        all.append_range(editor_commands());
        all.append_range(transport());
        all.append_range(clock_commands());
        all.append_range(perform_commands());
        all.append_range(hitch_commands());
        all.append_range(control_commands());
        all.append_range(output_commands());
        all.push_back(devices_command());
        all.push_back(physics_hashes_command());
        return all;
    }();
    return table;
}

} // namespace ghost::engine
