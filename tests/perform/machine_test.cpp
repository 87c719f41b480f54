#include "shows.hpp"

#include <fmt/format.h>

namespace ghost::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view machine = R"('m': {'type': 'state.machine', 'inputs': {
    'states': ['idle', 'awake', 'shut'], 'signals': ['near', 'open'], 'values': [false, true], 'rules': [
        '* -> shut when not open', 'shut -> idle when open', 'idle -> awake when near for 0.3',
        'awake -> idle when not near and open after 1']}})";

TEST(StateMachine, FollowsItsRules) {
    Rehearsal show(machine);
    EXPECT_THAT(show.run().numbers("m.entered"), ElementsAre(1, 0, 0));
    const auto sense = [&](const char* values, int frames) {
        show.put("m", "values", values);
        return show.run(frames).text("m.name");
    };
    EXPECT_EQ(sense("[true, true]", 3), "idle");
    EXPECT_EQ(sense("[false, true]", 1), "idle");
    EXPECT_EQ(sense("[true, true]", 3), "idle") << "it starts to count again";
    EXPECT_EQ(sense("[true, true]", 1), "awake");
    EXPECT_EQ(sense("[false, true]", 9), "awake");
    EXPECT_EQ(sense("[false, true]", 1), "idle");
    EXPECT_EQ(sense("[true, false]", 5), "shut");
    EXPECT_NEAR(show.number("m.since"), 0.4, 1e-9) << "* does not lead from a state to itself";
    show.put("m", "states", "['idle', 'shut', 'new', 'awake']");
    EXPECT_THAT(show.run().numbers("m.active"), ElementsAre(0, 1, 0, 0));
    EXPECT_EQ(show.number("m.changed"), 0);
}

TEST(StateMachine, SaysWhatIsWrongWithARule) {
    Rehearsal show(machine);
    for (const auto& [rule, reason] : {std::pair("idle -> awak after 1", "did you mean \"awake\""),
                                       {"idle awake", "FROM -> TO"},
                                       {"idle -> awake", "expected \"when"},
                                       {"idle -> awake when far", "not in \"signals\""},
                                       {"idle -> awake after soon", "a time"}}) {
        show.put("m", "rules", fmt::format("['{}']", rule));
        EXPECT_THAT(show.run().errors(), ElementsAre(HasSubstr(reason)));
    }
}

using StateMachines = Performing;

TEST_F(StateMachines, ACommandSetsTheState) {
    play(machine);
    call("state_set", "'state': 'awake'");
    step(2);
    EXPECT_EQ(call("perform_status", "'node': 'm'")["nodes"][0]["name"], "awake");
    EXPECT_THAT(refusal("state_set", "'state': 'gone'"), HasSubstr("m.states"));
}

} // namespace
} // namespace ghost::test
