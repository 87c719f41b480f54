#include "editor/model/edits.hpp"
#include "editor/model/highlight.hpp"
#include "engine/catalog.hpp"
#include "graph/evaluator.hpp"
#include "graph/library.hpp"
#include "graph/link.hpp"
#include "host.hpp"
#include "nodes/registry.hpp"
#include "show/patch.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>

namespace ghost::editor {
namespace {

const Catalog& catalog() {
    static const Catalog all = [] {
        Catalog types;
        const std::string text = to_text(engine::describe_types(engine::find_types("")));
        for (const Value description : Value{text}["types"].items()) {
            types[description["type"].string()] = read_type(description);
        }
        return types;
    }();
    return all;
}

SharedType type_of(const show::Node& node) { return catalog().at(std::string(node.type)); }

void apply(Graph& graph, const Patch& patch) {
    const show::Change change = show::apply_patch(graph.document, patch.text());
    graph.follow({&change.patch, 1}, change.structure, type_of);
}

/// Sums that read earlier ones, some through lists of wires, under names that need escaping.
Graph random_graph(std::mt19937& dice, const std::filesystem::path& file) {
    std::string nodes;
    const auto name = [](std::size_t index) { return (index % 3 == 0 ? "a.b~" : "n") + std::to_string(index); };
    const auto wire = [&](std::size_t before) {
        return R"({"from": ")" + name(dice() % before) + (dice() % 2 == 0 ? ".out" : "") + "\"}";
    };
    const std::size_t count = 3 + (dice() % 20);
    for (std::size_t index = 0; index < count; ++index) {
        const std::string a =
            index == 0 ? "1" : (dice() % 3 == 0 ? '[' + wire(index) + ", " + wire(index) + ']' : wire(index));
        nodes += '"' + name(index) + R"(": {"type": "math.add", "inputs": {"a": )" + a + R"(, "b": )" +
                 (index != 0 && dice() % 2 == 0 ? wire(index) : std::to_string(index)) + "}},";
    }
    Graph graph(
        show::Document::parse(test::small_show(nodes + R"("total": {"type": "spread.sum", "inputs": {"x": {"from": ")" +
                                               name(count - 1) + "\"}}}"),
                              file));
    graph.rebuild(type_of);
    return graph;
}

/// It also checks that the show links without a problem.
double total_of(const Graph& graph) {
    graph::Library library;
    graph::Netlist netlist = graph::link(graph.document, nodes::registry(), library);
    for (const show::Problem& problem : netlist.problems) {
        ADD_FAILURE() << problem.text() << '\n' << graph.document.text();
    }
    netlist.index_paths();
    graph::Evaluator evaluator(std::move(netlist), nullptr);
    evaluator.evaluate();
    const graph::View view = evaluator.read(evaluator.netlist().find_output("total"));
    return view.count == 0 ? 0 : view.words[0];
}

std::vector<const Node*> some_of(const Graph& graph, std::mt19937& dice) {
    std::vector<const Node*> nodes;
    for (const Node& node : graph.nodes) {
        if (node.name != "total" && (nodes.empty() || dice() % 3 == 0)) {
            nodes.push_back(&node);
        }
    }
    return nodes;
}

TEST(Edits, RenamingBypassingTwicePastingAndGroupingChangeNoResult) {
    std::mt19937 dice(1); // NOLINT(bugprone-random-generator-seed): the same cases on every run
    for (int round = 0; round < 40; ++round) {
        const test::Scratch folder;
        Graph graph = random_graph(dice, folder / "show.json");
        const double total = total_of(graph);
        const std::string skipped = graph.nodes[1 + (dice() % (graph.nodes.size() - 2))].name;
        apply(graph, edits::toggle_bypass(graph, *graph.find(skipped)));
        EXPECT_TRUE(graph.find(skipped)->bypassed);
        EXPECT_FALSE(std::ranges::contains(graph.wires, graph.index_of(*graph.find(skipped)), &Wire::from));
        for (const char* name : {"first", "second"}) {
            if (const Node& node = graph.nodes[dice() % graph.nodes.size()];
                node.name != skipped && node.name != "total") {
                apply(graph, edits::rename(graph, node, name));
            }
        }
        apply(graph, edits::toggle_bypass(graph, *graph.find(skipped)));
        EXPECT_EQ(total_of(graph), total);

        const edits::Addition pasted = edits::paste(graph, edits::copy(graph, some_of(graph, dice)), {});
        apply(graph, pasted.patch);
        EXPECT_EQ(total_of(graph), total);
        graph.select(pasted.names);
        apply(graph, edits::remove(graph, graph.selection()));
        EXPECT_EQ(total_of(graph), total);

        const edits::Grouping grouping = edits::group(graph, some_of(graph, dice), "group", "group.json",
                                                      [](const Node&, std::uint32_t) { return Type::number; });
        folder.write("group.json", grouping.subpatch);
        apply(graph, grouping.addition.patch);
        EXPECT_EQ(total_of(graph), total);

        apply(graph, edits::remove(graph, some_of(graph, dice)));
        total_of(graph);
        Graph afresh(graph.document);
        afresh.rebuild(type_of);
        EXPECT_EQ(afresh.wires.size(), graph.wires.size());
        EXPECT_TRUE(std::ranges::equal(afresh.nodes, graph.nodes, {}, &Node::position, &Node::position));
    }
}

TEST(Edits, BypassesAreTakenBackInAnyOrder) {
    std::mt19937 dice(4); // NOLINT(bugprone-random-generator-seed): the same cases on every run
    for (int round = 0; round < 100; ++round) {
        Graph graph = random_graph(dice, "show.json");
        const double total = total_of(graph);
        std::vector<std::size_t> toggled;
        for (int pair = 0; pair < 6; ++pair) {
            toggled.insert(toggled.end(), 2, 1 + (dice() % (graph.nodes.size() - 2)));
        }
        std::ranges::shuffle(toggled, dice);
        for (const std::size_t node : toggled) {
            apply(graph, edits::toggle_bypass(graph, graph.nodes[node]));
        }
        ASSERT_EQ(total_of(graph), total) << round;
    }
}

TEST(Layout, NodesNeverOverlapAndWiresRunToTheRight) {
    std::mt19937 dice(2); // NOLINT(bugprone-random-generator-seed): the same cases on every run
    for (int round = 0; round < 40; ++round) {
        Graph graph = random_graph(dice, "show.json");
        for (const Wire& wire : graph.wires) {
            EXPECT_LT(graph.nodes[wire.from].box().high.x, graph.nodes[wire.to].position.x);
        }
        apply(graph, edits::keep_layout(graph));
        apply(graph, Patch()
                         .add("/nodes/loop", R"({"type": "flow.delay", "inputs": {"x": {"from": "ring"}}})")
                         .add("/nodes/ring",
                              R"({"type": "math.add", "inputs": {"a": {"from": "loop"}, "b": {"from": "n1"}}})"));
        for (const Node& node : graph.nodes) {
            EXPECT_EQ(
                std::ranges::count_if(graph.nodes, [&](const Node& other) { return other.box().meets(node.box()); }),
                1);
        }
    }
}

TEST(Search, TheObviousTypeComesFirst) {
    for (const auto& example :
         {std::pair("blur", "image.blur"), std::pair("lfo", "time.lfo"), std::pair("imnoise", "image.noise"),
          std::pair("Scene Ren", "scene.render"), std::pair("sin", "math.sin")}) {
        const std::string_view typed = example.first;
        const auto best = std::ranges::max_element(catalog(), {}, [&](const Catalog::value_type& entry) {
            return fuzzy_score(typed, entry.first).value_or(-9999);
        });
        EXPECT_EQ(best->first, example.second);
    }
    EXPECT_FALSE(fuzzy_score("rulb", "image.blur"));
}

TEST(Highlighting, SpansCoverAnyTextAndErrorsFindTheirLines) {
    std::mt19937 dice(3); // NOLINT(bugprone-random-generator-seed): the same cases on every run
    const std::array pieces{"fn", " ",     "\n", "/*",    "*/", "//", "--[[", "]]", "\"",
                            "'",  "1.5e3", ".",  "vec3f", "#",  "@",  "é",    "("};
    for (int round = 0; round < 500; ++round) {
        std::string text;
        for (std::size_t count = dice() % 30; count > 0; --count) {
            text += pieces.at(dice() % pieces.size());
        }
        std::string covered;
        for (const std::vector<Span>& line : highlight(text, round % 2 == 0)) {
            std::ranges::for_each(line,
                                  [&](const Span& span) { covered += text.substr(span.start, span.end - span.start); });
            covered += '\n';
        }
        EXPECT_EQ(covered, text + '\n');
    }
    const std::vector<Span> line = highlight("fn f() -> vec3f // x", false).at(0);
    EXPECT_EQ(line.front().ink, Ink::keyword);
    EXPECT_EQ(line.back().ink, Ink::comment);
    const auto found =
        find_diagnostics("shaders/a.wgsl:3:7: no\nshaders/data.wgsl:9:1: other\nshaders/a.wgsl:12: nor", "a.wgsl");
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(std::tuple(found[0].line, found[0].column, found[0].message, found[1].line),
              std::tuple(3U, 7U, "no", 12U));
}

} // namespace
} // namespace ghost::editor
