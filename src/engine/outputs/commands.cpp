#include "engine/outputs/commands.hpp"

#include "engine/outputs/desk.hpp"
#include "engine/session.hpp"
#include "show/draft.hpp"
#include "show/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace ghost::engine {
namespace {

using Kind = Parameter::Kind;
using Effect = Command::Effect;
using Answer = std::optional<Reply>;
using output::Master;

constexpr Parameter discard{"discard", Kind::boolean, "Go ahead even though unsaved edits are lost."};

constexpr std::array<std::pair<std::string_view, bool Master::*>, 4> switches{{{"blackout", &Master::blackout},
                                                                               {"freeze", &Master::freeze},
                                                                               {"safe", &Master::safe},
                                                                               {"test_card", &Master::test_card}}};

/// With no engine, no graph is left to let go of what it holds. So what the call sets passes to the operator as it
/// stands.
void take_from_graph(output::MasterBoard& board, const Call& call) {
    output::Manual manual = board.manual.read();
    Master graph = board.graph.read();
    if (call.number("fader") || call.number("nudge")) {
        manual.from *= graph.fader;
        manual.master.fader *= std::exchange(graph.fader, 1);
    }
    for (const auto& [name, member] : switches) {
        if (!call.json(name).empty() || call.string("toggle") == name) {
            manual.master.*member |= std::exchange(graph.*member, false);
        }
    }
    board.manual.post(manual);
    board.graph.post(graph);
}

Answer set_master(Session& session, const Call& call) {
    if (session.given_up()) {
        take_from_graph(OutputBoard::of(session.board()).master, call);
    }
    OutputDesk& desk = session.outputs();
    const output::Manual manual = desk.master().manual.read();
    Master master = manual.master;
    const std::optional<std::string> toggle = call.string("toggle");
    if (toggle && !std::ranges::contains(switches | std::views::keys, *toggle)) {
        fail("\"toggle\" must be one of {}", fmt::join(switches | std::views::keys, ", "));
    }
    for (const auto& [name, member] : switches) {
        master.*member = (call.json(name).empty() ? master.*member : call.flag(name)) != (toggle == name);
    }
    if (const auto pattern = call.string("pattern")) {
        master.pattern =
            static_cast<std::uint32_t>(std::ranges::find(output::patterns, *pattern) - output::patterns.begin());
        if (master.pattern == output::patterns.size()) {
            fail("\"pattern\" must be one of {}", fmt::join(output::patterns, ", "));
        }
    }
    const bool moves = call.number("fader") || call.number("nudge");
    const double wanted = call.number("fader").value_or(master.fader) + call.number("nudge").value_or(0);
    master.fader = std::clamp(std::round(wanted * 1e9) / 1e9, 0.0, 1.0); // So that ten tenths come to an end.
    if (moves || master != manual.master) {
        desk.set_master(master, moves ? call.number("seconds").value_or(0) : -1);
    }
    return Reply{to_text(desk.master_status())};
}

Answer revision_of(Session& session) {
    return Reply{fmt::format(R"({{"revision":{}}})", session.outputs().venue().revision())};
}

Answer get_venue(Session& session, const Call& call) {
    if (!session.outputs().layout()) {
        return Reply{R"({"value":null})"};
    }
    const std::string path = call.string("path").value_or("");
    const std::string value = show::Draft(session.outputs().venue().text()).at(show::read_pointer(path)).text();
    if (value.size() > most_reply_bytes) {
        fail("that is over {} MiB; ask for a part of it with \"path\"", most_reply_bytes >> 20);
    }
    return Reply{fmt::format(R"({{"value":{},{})", value, to_text(session.outputs().venue_status()).substr(1))};
}

std::vector<Command> editing() {
    return {
        {"venue_get",
         "Reads the venue, or a part of it, as `value`, with its `revision` and `file`. The value is null if no venue "
         "is open.",
         Effect::reads,
         {{"path", Kind::string, "A JSON Pointer, such as /outputs/left/corners. By default the whole venue."}},
         get_venue},
        {"venue_patch",
         R"(Edits the venue, which says where the pictures go, with a JSON Patch applied whole or not at all. Places are [x, y] from 0 to 1, from the top left. )"
         R"(A venue is {"ghostlight_venue": 1, "outputs": {NAME: OUTPUT}, "fixtures": {NAME: FIXTURE}}. )"
         R"(An OUTPUT may have "display" (a connector, or {"edid": ID}, as output_status lists them; without it, a window of "size"), "source" (an image node; by default the show's output), )"
         R"("slice" [left, top, width, height], "corners" (four places, clockwise from the top left), "mesh" {"columns", "rows", "points", "smooth"}, "masks" [{"points", "feather", "invert"}], )"
         R"("blend" {"left", "top", "right", "bottom", "gamma", "curve"}, "black_lift", "gain", "dither", "test_card" and "enabled". )"
         R"(A FIXTURE has "protocol" (artnet or sacn), "address" and "pixels" (a number for a strip along "line", or [columns, rows] for a matrix between "corners"), )"
         R"(and may have "universe", "channel", "order", "serpentine", "sync", "brightness" and "source". Edits are not saved until venue_save.)",
         Effect::changes,
         {{"patch", Kind::patch, "The operations, applied in order.", true},
          {"gesture", Kind::string, "Patches in a row with the same gesture are one step of undo."},
          {"revision", Kind::integer, "Refuse unless the venue is still at this revision."}},
         [](Session& session, const Call& call) {
             OpenVenue& venue = session.outputs().venue();
             if (const auto revision = call.integer("revision"); revision && *revision != venue.revision()) {
                 fail("the venue is at revision {}, not {}", venue.revision(), *revision);
             }
             venue.patch(call.request().client, call.json("patch"), call.string("gesture").value_or(""));
             return revision_of(session);
         }},
        {"venue_undo",
         "Takes back this client's last edit of the venue, unless someone else has since changed the same thing.",
         Effect::changes,
         {{"skip", Kind::boolean, "Give up that step instead, to reach those before one that is refused."}},
         [](Session& session, const Call& call) {
             session.outputs().venue().undo(call.request().client, call.flag("skip"));
             return revision_of(session);
         }},
        {"venue_redo",
         "Applies again the edit of the venue that this client last undid.",
         Effect::changes,
         {},
         [](Session& session, const Call& call) {
             session.outputs().venue().redo(call.request().client);
             return revision_of(session);
         }},
    };
}

std::vector<Command> files() {
    return {
        {"venue_save",
         "Writes the venue to its file. It is refused if the file has changes that have not been taken in.",
         Effect::destroys,
         {{"overwrite", Kind::boolean, "Go ahead even though those changes are lost."}},
         [](Session& session, const Call& call) -> Answer {
             session.outputs().venue().save(call.flag("overwrite"));
             session.outputs().file_event("saved");
             return Reply{to_text(session.outputs().venue_status())};
         }},
        {"venue_reload",
         "Makes the venue what its file holds. Changes on disk are taken in by themselves; this settles a conflict "
         "with unsaved edits, and can be undone.",
         Effect::destroys,
         {discard},
         [](Session& session, const Call& call) {
             session.outputs().venue().revert(call.request().client, call.flag("discard"));
             session.outputs().file_event("reloaded");
             return revision_of(session);
         }},
        {"venue_recover",
         "Brings back unsaved edits of the venue that an earlier run left, as one edit that can be undone. `status` "
         "lists them under venue.journal.recoverable.",
         Effect::destroys,
         {{"name", Kind::string, "Which of them. By default the first."},
          {"discard", Kind::boolean, "Drop those edits for good instead."}},
         [](Session& session, const Call& call) -> Answer {
             session.outputs().venue();
             return Reply{to_text(session.outputs().journal().recover(call.request().client, call.string("name"),
                                                                      call.flag("discard")))};
         }},
        {"venue_open",
         "Sends the show to the outputs and fixtures of a venue file, in place of any that is open.",
         Effect::destroys,
         {{"file", Kind::string, "The venue's path.", true},
          {"create", Kind::boolean, "If there is no such file, start an empty venue that venue_save will write."},
          discard},
         [](Session& session, const Call& call) -> Answer {
             session.outputs().open(*call.string("file"), call.flag("create"), call.flag("discard"));
             return Reply{to_text(session.outputs().venue_status())};
         }},
    };
}

} // namespace

std::vector<Command> output_commands() {
    std::vector<Command> all{
        {"master",
         "Sets what is done to every output and fixture, and replies with how that stands. It passes the client's "
         "other commands, and needs "
         "no engine. `level` is what the audience gets, with the part of the show's output.master nodes, `graph`.",
         Effect::changes,
         {{"fader", Kind::number, "From 0 for black to 1 for full.", false, 0, 1},
          {"nudge", Kind::number, "Move the fader by so much.", false, -1, 1},
          {"seconds", Kind::number, "How long the fader takes to get there.", false, 0, 86400},
          {"blackout", Kind::boolean, "Everything is black at once, whatever else is set."},
          {"freeze", Kind::boolean, "The outputs hold their picture while the show runs on."},
          {"safe", Kind::boolean, "The outputs show the show's safe_image, or black if it has none."},
          {"test_card", Kind::boolean, "The outputs show the test card."},
          {"pattern", Kind::string, "What the test card is: grid, white, grey, black, red, green or blue."},
          {"toggle", Kind::string, "Flip one of blackout, freeze, safe and test_card."}},
         set_master},
        {"output_status",
         "The venue's `outputs`, each with its state, its size and the pictures that it has been given; the `displays` "
         "that are plugged in; and `dmx`, what has been sent to fixtures.",
         Effect::reads,
         {},
         [](Session& session, const Call&) -> Answer { return Reply{to_text(session.outputs().output_status())}; }}};
    all.append_range(editing());
    all.append_range(files());
    return all;
}

} // namespace ghost::engine
