#include "base/files.hpp"
#include "nodes/registry.hpp"
#include "show/document.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace ghost::test {
namespace {

using nlohmann::json;

TEST(Nodes, TheReferenceIsWhatTheRegistrySays) {
    EXPECT_TRUE(ghostlight(Scratch(), {"nodes", "--markdown"}).output ==
                read_file(source_folder() / "docs/nodes.md", SIZE_MAX))
        << "run: ./dev exec ghostlight nodes --markdown > docs/nodes.md";
}

TEST(Nodes, OneTypeIsDescribedWithItsPins) {
    EXPECT_THAT(ghostlight(Scratch(), {"nodes", "image.blend"}).output,
                testing::AllOf(testing::HasSubstr("opacity"), testing::HasSubstr("over, add")));
}

TEST(Nodes, EveryTypeTakesItsListedDefaultsRunsAndSurvivesSaving) {
    const Scratch folder;
    const json types = json::parse(ghostlight(folder, {"nodes", "--json"}).output)["types"];
    ASSERT_EQ(types.size(), nodes::registry().types().size());
    json show{{"ghostlight", 1}, {"size", {16, 9}}};
    for (const json& type : types) {
        EXPECT_FALSE(type["doc"].get<std::string>().empty()) << type["type"];
        json inputs = json::object();
        bool needs_file = false;
        for (const json& pin : type["inputs"]) {
            needs_file = needs_file || pin["type"] == "file";
            if (pin.contains("default")) {
                inputs[pin["name"]] = pin["default"];
            }
        }
        if (!needs_file) {
            show["nodes"][type["type"]] = {{"type", type["type"]}, {"inputs", inputs}};
        }
    }
    const std::string saved = show::Document::parse(show.dump(), "show.json").text();
    EXPECT_EQ(json::parse(saved), show);
    EXPECT_EQ(render(folder, saved, 2).size(), 2);
}

} // namespace
} // namespace ghost::test
