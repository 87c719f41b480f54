#include "base/files.hpp"
#include "hall.hpp"
#include "output/displays.hpp"
#include "output/venue_text.hpp"
#include "show/document.hpp"

namespace ghost::test {
namespace {

using testing::HasSubstr;

std::string fault_of(const std::string& text) try {
    output::parse_venue(text, "v.json");
    return "";
} catch (const show::Unreadable& error) {
    return error.what();
}

TEST(VenueFile, SaysWhatIsWrongAndWhere) {
    EXPECT_THAT(fault_of("{}"), HasSubstr(R"(v.json:1:1: this is not a venue: "ghostlight_venue": 1 is missing)"));
    EXPECT_THAT(fault_of(R"({"ghostlight": 1})"), HasSubstr("this is a show"));
    EXPECT_THAT(fault_of(R"({"ghostlight_venue": 2, "lasers": 1})"), HasSubstr("needs a newer Ghostlight"));
    EXPECT_THAT(fault_of("{\"ghostlight_venue\": 1,\n}"), HasSubstr("trailing comma"));
    const auto expect = [](std::string_view kind, std::string_view members, std::string_view words) {
        const std::string fault = fault_of("{\"ghostlight_venue\": 1,\n\"" + std::string(kind) + R"(": {"a": {)" +
                                           std::string(members) + "}}}");
        EXPECT_THAT(fault, testing::AllOf(testing::StartsWith("v.json:2:"), HasSubstr(words)));
    };
    expect("outputs", R"("corner": [])", R"(/outputs/a: unknown key "corner"; did you mean "corners"?)");
    expect("outputs", R"("corners": [[0, 0], [1, 0], [0, 1], [1, 1]])", "convex");
    expect("outputs", R"("corners": [[0, 0], [1920, 0], [1920, 1080], [0, 1080]])", "/outputs/a/corners/1: a point");
    expect("outputs", R"("slice": [0.5, 0, 0.6, 1])", "inside the picture");
    expect("outputs", R"("mesh": {"columns": 2, "rows": 2, "points": [[0, 0]]})", "must hold 4 points");
    expect("outputs", R"("mesh": {"columns": 2})", R"("rows" is missing)");
    expect("outputs", R"("masks": [{}])", R"(/outputs/a/masks/0: "points" is missing)");
    expect("outputs", R"("blend": {"left": 200})", "/outputs/a/blend/left: must be a number from 0 to 1, not 200");
    expect("outputs", R"("display": 2)", "ghostlight displays lists them");
    expect("outputs", R"("display": "DP-1"}, "b": {"display": "DP-1")", R"("a" has that display)");
    const std::string strip = R"("protocol": "artnet", "address": "127.0.0.1", "pixels": 10)";
    expect("fixtures", R"("protocol": "artnet", "pixels": 3)", R"("address" is missing)");
    expect("fixtures", R"("protocol": "artnet", "address": "multicast")", "must be an IPv4 address");
    expect("fixtures", strip + R"(, "order": "rrb")", "in any order");
    expect("fixtures", strip + R"(, "serpentine": true)", "no meaning for a strip");
    expect("fixtures", strip + R"(, "universe": 32767, "channel": 500)", "past the last universe");
    expect("fixtures", strip + R"(}, "b": {"channel": 30, )" + strip, R"("a" has channel 30 of universe 0)");
}

TEST(VenueFile, MergesKeyByKey) {
    EXPECT_EQ(output::merge(R"({"a": 1, "b": {"c": 1}, "d": 1})", R"({"a": 2, "b": {"c": 1, "e": 1}, "d": 1})",
                            R"({"a": 1, "b": {"c": 3}})"),
              R"({"a": 2, "b": {"c": 3, "e": 1}})");
    EXPECT_THAT([] { output::merge(R"({"a": {"b": 1}})", R"({"a": {"b": 2}})", R"({"a": {}})"); },
                testing::ThrowsMessage<Error>("/a/b"));
}

TEST(Displays, AnIdentityFollowsItsCableAndAConnectorTellsTwinsApart) {
    const std::vector<output::Display> displays{{"DP-1", "twin"}, {"DP-2", "twin"}, {"DP-3", "one"}, {"DP-4"}};
    std::vector<output::Output> outputs;
    for (const output::DisplayName& name : std::initializer_list<output::DisplayName>{{"twin", "HDMI-9"},
                                                                                      {"twin", "DP-1"},
                                                                                      {"", "DP-3"},
                                                                                      {"one", "DP-4"},
                                                                                      {"other", "DP-4"},
                                                                                      {"", "DP-4"},
                                                                                      {}}) {
        outputs.push_back({.display = name});
    }
    EXPECT_THAT(output::assign(outputs, displays), testing::ElementsAre(&displays[1], displays.data(), nullptr,
                                                                        &displays[2], nullptr, &displays[3], nullptr));
}

TEST(Displays, AnUnpluggedOutputDoesNotTakeItsTwin) {
    const std::vector<output::Display> displays{{"DP-1", "A-1-0"}, {"DP-2", "B-1-7"}};
    const std::vector<output::Output> outputs{{.display = {"A-1-0", "DP-3"}},
                                              {.display = {"B-1-7", "DP-4"}},
                                              {.display = {"B-1-7", "DP-2"}, .enabled = false}};
    EXPECT_THAT(output::assign(outputs, displays), testing::Each(nullptr));
}

class Venue : public Hall {
protected:
    Json get(const std::string& path) { return host->call("venue_get", {{"path", path}})["value"]; }
    void write(const Json& a) {
        folder.write("venue.json", Json{{"ghostlight_venue", 1}, {"outputs", {{"a", a}}}}.dump());
    }
};

TEST_F(Venue, IsEditedUndoneSavedAndFollowsItsFile) {
    play(plain_show(), {{"outputs", {{"a", {{"x-mine", 1.5}}}}}});
    for (const double gain : {0.9, 0.5}) {
        Json patch = adding("/outputs/a/gain", {gain, 1, 1});
        patch["gesture"] = "drag";
        host->call("venue_patch", patch);
    }
    EXPECT_NEAR(pixel(shot("a"), 1, 1)[0], 127.5, 0.5);
    EXPECT_THAT(host->refusal("venue_patch", adding("/outputs/a/gain", 7)), HasSubstr("/outputs/a/gain: must be"));
    EXPECT_THAT(host->refusal("venue_patch", adding("/outputs/b/gain", 7)), HasSubstr("operation 1"));
    host->call("venue_undo");
    EXPECT_EQ(pixel(shot("a"), 1, 1)[0], 255);
    EXPECT_THAT(host->refusal("venue_undo"), HasSubstr("nothing to undo"));
    host->call("venue_redo");
    EXPECT_EQ(status()["venue"]["edited"], true);
    EXPECT_EQ(status()["show"]["edited"], false);
    host->call("venue_save");
    EXPECT_EQ(read_file(folder / "venue.json", 1000), R"({
  "outputs": {
    "a": {
      "x-mine": 1.5,
      "gain": [0.5, 1, 1]
    }
  },
  "ghostlight_venue": 1
}
)");

    edit("/outputs/a/dither", false);
    write({{"gain", {0.2, 1, 1}}});
    await("the file's gain", [&] { return pixel(shot("a"), 1, 1)[0] == 51; });
    EXPECT_EQ(get("/outputs/a/dither"), false);

    folder.write("venue.json", "{");
    await("an error", [&] { return status()["error_count"] == 1; });
    write({{"gain", {0.2, 1, 1}}, {"dither", true}});
    await("a conflict", [&] { return status()["errors"].dump().contains("/outputs/a/dither"); });
    EXPECT_THAT(host->refusal("venue_save"), HasSubstr("not saved"));
    EXPECT_THAT(host->refusal("venue_reload"), HasSubstr("unsaved edits"));
    EXPECT_THAT(host->refusal("venue_open", {{"file", "new.json"}, {"create", true}}), HasSubstr("unsaved edits"));
    host->call("venue_reload", {{"discard", true}});
    EXPECT_EQ(get("/outputs/a/dither"), true);
    EXPECT_EQ(status()["error_count"], 0);

    host->call("venue_open", {{"file", "new.json"}, {"create", true}});
    edit("/outputs/z", {{"size", {8, 4}}});
    restart_engine();
    EXPECT_EQ(shot("z").size, (Size{8, 4}));
    host->call("venue_save");
    EXPECT_EQ(ghostlight(folder, {"validate", "new.json"}).output, "new.json: 1 output, 0 fixtures, no errors\n");
}

TEST_F(Venue, LosesNoEditWhenTheKeeperIsKilled) {
    play(plain_show(), {{"outputs", {{"a", Json::object()}}}});
    edit("/outputs/a/black_lift", 0.25);
    kill(host->process_id(), SIGKILL);
    host->wait_for_exit();
    write({{"dither", false}});
    start({"--offscreen", "--paused", "--recover"});
    EXPECT_EQ(get("/outputs/a"), (Json{{"dither", false}, {"black_lift", 0.25}}));
    host->call("quit", {{"discard", true}}); // That is for the show's edits.
    host->wait_for_exit();

    start();
    EXPECT_EQ(status()["venue"]["journal"]["recoverable"].size(), 1);
    EXPECT_EQ(get("/outputs/a"), (Json{{"dither", false}}));
    host->call("venue_recover");
    EXPECT_EQ(get("/outputs/a/black_lift"), 0.25);
}

TEST_F(Venue, IsCheckedAgainstItsShowAndABadOneStartsNothing) {
    folder.write("show.json", plain_show().dump());
    write({{"source", "lfo"}});
    Finished finished = ghostlight(folder, {"validate", "show.json", "--venue", "venue.json"});
    EXPECT_EQ(finished.exit.code, 1);
    EXPECT_THAT(finished.errors, HasSubstr(R"(the output "a" has no source: "lfo" is of type number)"));
    write({{"source", "wave"}});
    EXPECT_EQ(ghostlight(folder, {"validate", "show.json", "--venue", "venue.json"}).output,
              "show.json: 5 nodes, 1 output, 0 fixtures, no errors, 1 warning\n");
    write({{"size", 3}});
    for (const std::vector<std::string>& arguments : {std::vector<std::string>{"validate", "venue.json"},
                                                      {"play", "show.json", "--offscreen", "--venue", "venue.json"}}) {
        finished = ghostlight(folder, arguments);
        EXPECT_EQ(finished.exit.code, 1);
        EXPECT_THAT(finished.errors, HasSubstr("venue.json:1:46: /outputs/a/size: must be [width, height]"));
    }
}

} // namespace
} // namespace ghost::test
