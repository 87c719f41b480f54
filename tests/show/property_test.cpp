#include "show/history.hpp"
#include "shows.hpp"

#include <nlohmann/json.hpp>

#include <random>

namespace ghost::show {
namespace {

using Json = nlohmann::json;

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    std::size_t below(std::size_t count) { return engine_() % count; }

    std::string key() {
        static const std::vector<std::string> keys{"a", "b", "c/~", "ä\"\n", "", "0", "inputs", "from", "nodes"};
        return keys[below(keys.size())];
    }

    Json value(int depth = 3) {
        static const Json scalars = Json::parse(R"([null, true, 0, -1, 2.5, "", "x\\y, z:", "😀"])");
        if (depth == 0 || below(3) == 0) {
            return scalars[below(scalars.size())];
        }
        Json made = below(2) == 0 ? Json::array() : Json::object();
        for (std::size_t count = below(5); count > 0; --count) {
            (made.is_array() ? made[made.size()] : made[key()]) = value(depth - 1);
        }
        return made;
    }

    Json show() {
        Json made{{"ghostlight", 1}, {"nodes", Json::object()}, {"a", value()}};
        for (std::size_t count = below(6); count > 0; --count) {
            made["nodes"][key()] = {{"type", "t"}, {"inputs", {{key(), value()}, {key(), value()}}}};
        }
        return made;
    }

    std::string spelled(const Json& json) { return json.dump(static_cast<int>(below(3)) - 1, ' ', below(2) == 0); }

    /// Mostly of something that is there, sometimes of a new place in an object or list.
    std::string path(const Json& root) {
        Json::json_pointer pointer;
        for (const Json* at = &root; at->is_structured() && below(pointer.empty() ? 30 : 5) != 0; at = &root[pointer]) {
            if (at->empty() || below(5) == 0) {
                return (pointer / (at->is_object() ? key()
                                   : below(2) == 0 ? "-"
                                                   : std::to_string(below(4))))
                    .to_string();
            }
            const std::size_t index = below(at->size());
            pointer /= at->is_array() ? std::to_string(index) : std::next(at->begin(), static_cast<int>(index)).key();
        }
        return pointer.to_string();
    }

    Json operation(const Json& root) {
        static const std::vector<std::string> names{"add", "remove", "replace", "move", "copy", "test"};
        Json made{{"op", names[below(6)]}, {"path", path(root)}, {"from", path(root)}, {"value", value()}};
        if (const Json::json_pointer at(made["path"]); made["op"] == "test" && below(4) != 0 && root.contains(at)) {
            made["value"] = root[at];
        }
        return made;
    }

private:
    std::mt19937 engine_;
};

/// The oracle's answer to one operation, or nothing if it refuses.
std::optional<Json> oracle(const Json& root, const Json& operation) {
    try {
        return root.patch(Json::array({operation}));
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

/// Where the oracle departs from RFC 6902 (it lets a remove inside a scalar pass, and a list move into itself), and
/// where Ghostlight does on purpose (a pin of a node with no "inputs").
bool is_disputed(const Json& root, const Json& operation) {
    const std::string path = operation["path"];
    const std::string from = operation["from"];
    if (operation["op"] == "move" && (path.starts_with(from + "/") || from.empty())) {
        return true;
    }
    const auto outer = Json::json_pointer(path).parent_pointer();
    return root.contains(outer) ? !root[outer].is_structured() : path.contains("/inputs/");
}

bool is_show(const Json& json) {
    return json.is_object() && json.value("ghostlight", Json()) == 1 && json.value("nodes", Json()).is_object();
}

TEST(Property, PatchesAgreeWithAnOracleAndTheirInversesRestoreTheBytes) {
    int accepted = 0;
    for (unsigned seed = 0; seed < 1500; ++seed) {
        Dice dice(seed);
        const Json start = dice.show();
        Document document = Document::parse(dice.spelled(start), "");
        const std::string saved = document.text();
        ASSERT_EQ(Json::parse(saved), start);
        ASSERT_EQ(Document::parse(saved, "").text(), saved);

        std::optional<Json> expected = start;
        Json patch = Json::array();
        for (std::size_t count = 1 + dice.below(5); count > 0 && expected; --count) {
            if (const Json operation = dice.operation(*expected); !is_disputed(*expected, operation)) {
                // Most random operations fail or wreck the show, so only some of those are let in.
                if (auto next = oracle(*expected, operation); (next && is_show(*next)) || dice.below(4) == 0) {
                    patch.push_back(operation);
                    expected = std::move(next);
                }
            }
        }
        SCOPED_TRACE(saved + patch.dump());
        const auto run = [&] { return apply_patch(document, dice.spelled(patch), {.kind = PatchKind::replay}); };
        if (!expected || !is_show(*expected)) {
            ASSERT_THROW(run(), Error);
            ASSERT_EQ(document.text(), saved);
            continue;
        }
        const Change change = run();
        accepted += document.text() != saved ? 1 : 0;
        ASSERT_EQ(Json::parse(document.text()), *expected);
        ASSERT_EQ(start.patch(Json::parse(change.patch)), *expected);
        ASSERT_EQ(expected->patch(Json::parse(change.inverse)), start);
        apply_patch(document, change.inverse, {.kind = PatchKind::undo});
        ASSERT_EQ(document.text(), saved);
    }
    EXPECT_GT(accepted, 400);
}

TEST(Property, AnyRunOfEditsAndGesturesUndoesAndRedoes) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        Dice dice(seed);
        Document document = Document::parse(dice.show().dump(), "");
        const std::string start = document.text();
        History history;
        Json operation;
        for (int count = 0; count < 30; ++count) {
            const Json before = Json::parse(document.text());
            operation = count == 0 || dice.below(2) == 0 ? dice.operation(before) : operation;
            operation["value"] = dice.value();
            try {
                const Change change = apply_patch(document, Json::array({operation}).dump());
                history.record(change, dice.below(4) == 0 ? "" : "drag");
            } catch (const Error&) {
                ASSERT_EQ(Json::parse(document.text()), before);
            }
        }
        const std::string end = document.text();
        while (history.undo_steps() > 0) {
            history.undo(document);
        }
        ASSERT_EQ(document.text(), start) << seed;
        while (history.redo_steps() > 0) {
            history.redo(document);
        }
        ASSERT_EQ(document.text(), end) << seed;
    }
}

TEST(Property, ADiffTurnsOneShowIntoTheOther) {
    for (unsigned seed = 0; seed < 500; ++seed) {
        Dice dice(seed);
        const Json a = dice.show();
        Json b = dice.below(4) == 0 ? dice.show() : a;
        for (int count = 0; count < 6; ++count) {
            const Json operation = dice.operation(b);
            const Json next = is_disputed(b, operation) ? b : oracle(b, operation).value_or(b);
            b = is_show(next) ? next : b;
        }
        Document document = Document::parse(dice.spelled(a), "");
        const Document target = Document::parse(dice.spelled(b), "");
        const std::string patch = diff(document, target);
        ASSERT_EQ(a.patch(Json::parse(patch)), b) << seed;
        apply_patch(document, patch, {.kind = PatchKind::replay});
        ASSERT_EQ(Json::parse(document.text()), b) << seed;
        ASSERT_EQ(diff(document, target), "[]") << seed;
    }
}

TEST(Property, DamagedTextIsRefusedWithAReasonExactlyWhenItIsNotJson) {
    constexpr std::string_view letters = "{}[]\",:\\ \n01-+.eu/tn'\x0c\x1a\xC3";
    for (unsigned seed = 0; seed < 5000; ++seed) {
        Dice dice(seed);
        std::string text = dice.spelled(dice.show());
        text.replace(dice.below(text.size()), dice.below(20) == 0 ? text.size() : dice.below(3), dice.below(2),
                     letters[dice.below(letters.size())]);
        try {
            const std::string saved = Document::parse(text, "").text();
            ASSERT_TRUE(Json::accept(text)) << text;
            ASSERT_EQ(Json::parse(saved), Json::parse(text));
        } catch (const Unreadable& error) {
            const std::string& message = error.problem().message;
            ASSERT_FALSE(message.starts_with("this is not JSON")) << text;
            ASSERT_TRUE(!Json::accept(text) || !is_show(Json::parse(text)) || message.contains("duplicate")) << text;
        }
    }
}

TEST(Property, NodesStayDenseInOrderAndFindableAsTheyComeAndGo) {
    Dice dice(1);
    Document document = with_nodes("");
    std::vector<std::string> names;
    for (int round = 0; round < 40; ++round) {
        const Document snapshot = document;
        const std::string text = snapshot.text();
        for (int count = 0; count < 200; ++count) {
            const auto place = names.begin() + static_cast<int>(dice.below(names.size() + 1));
            if (place != names.end() && dice.below(10) < (round % 20 < 8 ? 2U : 9U)) {
                apply_patch(document, unset("/nodes/" + *place));
                ASSERT_EQ(document.find(*place), std::nullopt);
                names.erase(place);
            } else {
                const std::string name = fmt::format("n{}-{}", round, count);
                const std::string before = place == names.end() ? "" : *place;
                apply_patch(document, set("/nodes/" + name, R"({"type": "t"}, "before": ")" + before + '"'));
                names.insert(place, name);
            }
        }
        ASSERT_EQ(snapshot.text(), text);
        ASSERT_EQ(document.size(), names.size());
        for (std::size_t index = 0; index < names.size(); ++index) {
            ASSERT_EQ(document.node(index).name, names[index]);
            ASSERT_EQ(document.find(names[index]), index);
        }
    }
}

} // namespace
} // namespace ghost::show
