#include "show/history.hpp"
#include "shows.hpp"

namespace ghost::show {
namespace {

constexpr std::string_view opacity = "/nodes/mix/inputs/opacity";

class Clients : public testing::Test {
protected:
    void edit(History& client, const std::string& patch, std::string_view gesture = "") {
        client.record(apply_patch(document, patch), gesture);
    }

    Document document = small_show();
    History ann;
    History bob;
};

TEST_F(Clients, UndoAndRedoRestoreTheSavedBytes) {
    edit(ann, unset("/nodes/red"));
    edit(ann, unset(opacity));
    edit(ann, R"([{"op": "test", "path": "/ghostlight", "value": 1}])");
    const std::string edited = document.text();
    EXPECT_THAT(ann.undo(document).values, testing::ElementsAre(Change::Value{"mix", "opacity"}));
    EXPECT_TRUE(ann.undo(document).structure);
    EXPECT_EQ(document.text(), small_show().text());
    EXPECT_THAT([&] { ann.undo(document); }, fails_with("nothing to undo"));
    ann.redo(document);
    ann.redo(document);
    EXPECT_EQ(document.text(), edited);
    ann.undo(document);
    edit(ann, set(opacity, "1"));
    EXPECT_THAT([&] { ann.redo(document); }, fails_with("nothing to redo"));
}

TEST_F(Clients, AGestureIsOneStepAndADragTakesNoMoreRoomAsItGoes) {
    edit(ann, set(opacity, "0"), "drag");
    for (int step = 0; step < 1000; ++step) {
        edit(ann, set("/nodes/a~1b~0/inputs/x", std::to_string(step)), "drag");
    }
    EXPECT_EQ(ann.undo_steps(), 1);
    EXPECT_LT(ann.bytes(), 600);
    ann.undo(document);
    EXPECT_EQ(document.text(), small_show().text());
    ann.redo(document);
    EXPECT_EQ(value_at(document, "/nodes/a~1b~0/inputs/x"), "999");
    edit(ann, set(opacity, "1"), "drag");
    EXPECT_EQ(ann.undo_steps(), 2);
}

TEST_F(Clients, AnUndoNeverOverwritesAnothersWork) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {set(opacity, "1"), set(opacity, "2")},
        {set(opacity, "1"), unset("/nodes/mix")},
        {unset(opacity), set(opacity, "2")},
        {unset("/nodes/red"), set("/nodes/red", R"({"type": "t"})")},
        {set("/nodes/new", R"({"type": "t"})"), set("/nodes/new/inputs/x", "1")},
        {unset("/nodes/red/inputs/color/1"), unset("/nodes/red/inputs/color/0")},
    };
    for (const auto& [first, second] : cases) {
        edit(ann, first);
        edit(bob, second);
        const std::string text = document.text();
        EXPECT_THAT([&] { ann.undo(document); }, fails_with("cannot be put back"));
        EXPECT_EQ(document.text(), text);
        bob.undo(document);
        ann.undo(document);
        EXPECT_EQ(document.text(), small_show().text());
    }
}

TEST_F(Clients, AnInterruptedGestureIsRefusedAndCanBeSkipped) {
    edit(ann, set("/fps", "30"));
    edit(ann, set(opacity, "1"), "drag");
    edit(bob, set(opacity, "2"));
    edit(ann, set(opacity, "3"), "drag");
    EXPECT_THAT([&] { ann.undo(document); }, fails_with("something else has changed it since"));
    ann.skip_undo();
    ann.undo(document);
    EXPECT_EQ(document.settings().fps, 60);
}

TEST_F(Clients, DifferentPinsOfOneNodeAreNoConflict) {
    edit(ann, set("/nodes/a~1b~0/inputs/x", "1"));
    edit(bob, set("/nodes/a~1b~0/inputs/y", "2"));
    ann.undo(document);
    EXPECT_EQ(value_at(document, "/nodes/a~1b~0/inputs"), R"({"y": 2})");
    ann.redo(document);
    bob.undo(document);
    EXPECT_EQ(value_at(document, "/nodes/a~1b~0/inputs"), R"({"x": 1})");
}

TEST_F(Clients, TheOldestStepsMakeWayUnderTheBudget) {
    History small(2000);
    for (int step = 0; step < 100; ++step) {
        edit(small, set(opacity, std::to_string(step)));
        EXPECT_LE(small.bytes(), 2000);
    }
    const std::size_t kept = small.undo_steps();
    EXPECT_GT(kept, 5);
    while (small.undo_steps() > 0) {
        small.undo(document);
    }
    EXPECT_EQ(value_at(document, opacity), std::to_string(99 - kept));
}

} // namespace
} // namespace ghost::show
