#include "base/error.hpp"
#include "base/files.hpp"
#include "support/mcp_client.hpp"
#include "support/program.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <random>

namespace ghost::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Journal : public testing::Test {
protected:
    static std::string show_of(int a, int b) {
        return fmt::format(
            R"({{"ghostlight": 1, "size": [16, 9], "nodes": {{"sum": {{"type": "math.add", "inputs": {{"a": {}, "b": {}}}}}}}}})",
            a, b);
    }

    Journal() { folder.write("show.json", show_of(1, 2)); }

    std::unique_ptr<McpClient> start(const std::vector<std::string>& options = {}, std::string show = "show.json") {
        std::vector<std::string> arguments{std::move(show), "--offscreen", "--paused"};
        arguments.append_range(options);
        return std::make_unique<McpClient>(folder, arguments,
                                           std::vector{"XDG_STATE_HOME=" + (folder / "state").string()});
    }
    /// Kills the last host first.
    void play(const std::vector<std::string>& options = {}) {
        host.reset();
        host = start(options);
    }
    void end_by(int signal) {
        kill(host->process_id(), signal);
        EXPECT_EQ(host->wait_for_exit().code, 0);
    }

    void set(std::string_view pointer, const Json& value) {
        host->call("show_patch", {{"patch", {{{"op", "add"}, {"path", pointer}, {"value", value}}}}});
    }
    void set_a(int value) { set("/nodes/sum/inputs/a", value); }
    Json get(std::string_view pointer) { return host->call("show_get", {{"path", pointer}})["value"]; }
    Json a() { return get("/nodes/sum/inputs/a"); }
    Json journal() { return host->call("status")["journal"]; }
    void await(const std::function<bool()>& condition) {
        for (const auto deadline = Clock::now() + 60s; !condition(); std::this_thread::sleep_for(5ms)) {
            if (Clock::now() > deadline) {
                fail("waited in vain:\n{}", host->log());
            }
        }
    }

    std::vector<fs::path> files() const {
        std::error_code none;
        return {fs::directory_iterator(folder / "state/ghostlight/journals", none), {}};
    }

    Scratch folder;
    std::unique_ptr<McpClient> host;
};

TEST_F(Journal, EditsOutliveTheKeeperAndComeBackOnlyOnRequest) {
    play();
    set_a(10);
    set("/nodes/more", {{"type", "math.add"}, {"inputs", {{"a", {{"from", "sum"}}}}}});
    set_a(20);
    host->call("undo");
    play();
    ASSERT_THAT(files(), SizeIs(1));
    EXPECT_EQ(fs::status(files()[0]).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(fs::status(files()[0].parent_path()).permissions(), fs::perms::owner_all);
    EXPECT_EQ(journal()["recoverable"][0]["interrupted"], true);
    EXPECT_THAT(host->log(), HasSubstr("show_recover"));
    EXPECT_EQ(a(), 1);

    host->call("show_recover");
    EXPECT_EQ(host->call("pin_get", {{"pin", "more"}})["value"][0], 12);
    EXPECT_THAT(journal()["recoverable"], IsEmpty());
    host->call("undo");
    EXPECT_EQ(a(), 1);
    host->call("redo");

    fs::create_symlink("show.json", folder / "link.json");
    host.reset();
    host = start({"--recover"}, "link.json");
    EXPECT_EQ(a(), 10);
    host->call("show_save");
    EXPECT_THAT(files(), IsEmpty());
    set_a(30);
    play({"--recover"});
    EXPECT_EQ(host->call("pin_get", {{"pin", "more"}})["value"][0], 32);
}

TEST_F(Journal, AShowThatIsOnlyReloadedWritesNothingAndOneThatMergesKeepsItsEdits) {
    play();
    a();
    folder.write("show.json", show_of(1, 3));
    await([&] { return get("/nodes/sum/inputs/b") == 3; });
    EXPECT_FALSE(fs::exists(folder / "state/ghostlight/journals"));
    set_a(10);
    folder.write("show.json", show_of(1, 4));
    await([&] { return get("/nodes/sum/inputs/b") == 4; });
    host.reset();
    folder.write("show.json", show_of(1, 5));
    play({"--recover"});
    EXPECT_EQ(host->call("pin_get", {{"pin", "sum"}})["value"][0], 15);
}

TEST_F(Journal, EditsThatOverlapAChangeAreRefusedAndCanBeHadAsAFile) {
    play();
    set_a(10);
    host.reset();
    folder.write("show.json", show_of(7, 2));
    play({"--recover"});
    EXPECT_EQ(a(), 7);
    const std::string name = journal()["recoverable"][0]["name"];
    const fs::path copy = folder / "state/ghostlight/journals" / (name + ".json");
    EXPECT_THAT(host->refusal("show_recover"),
                testing::AllOf(HasSubstr("/nodes/sum/inputs/a"), HasSubstr(copy.string())));
    EXPECT_EQ(Json::parse(read_file(copy, SIZE_MAX)), Json::parse(show_of(10, 2)));
    EXPECT_THAT(host->refusal("show_recover", {{"name", "../" + name}}), HasSubstr("no unsaved edits"));
    host->call("show_recover", {{"name", name}, {"discard", true}});
    EXPECT_THAT(files(), IsEmpty());
    EXPECT_EQ(a(), 7);
}

TEST_F(Journal, AShutdownIsAnInterruptionAndAQuitSetsTheEditsAside) {
    play();
    set_a(10);
    end_by(SIGTERM);
    play({"--recover"});
    EXPECT_EQ(a(), 10);
    end_by(SIGINT);
    play({"--recover"});
    EXPECT_EQ(a(), 1);
    EXPECT_EQ(journal()["recoverable"][0]["interrupted"], false);
    host->call("show_recover");
    EXPECT_EQ(a(), 10);
    host->call("quit", {{"discard", true}});
    host->wait_for_exit();
    EXPECT_THAT(files(), IsEmpty());

    play();
    set_a(20);
    folder.write("other.json", show_of(3, 4));
    host->call("show_open", {{"file", "other.json"}, {"discard", true}});
    set_a(30);
    host->call("undo");
    end_by(SIGINT);
    EXPECT_THAT(files(), IsEmpty());
}

TEST_F(Journal, ALiveHostsJournalIsLeftAloneAndEachHostHasItsOwn) {
    play();
    set_a(10);
    std::unique_ptr<McpClient> first = std::move(host);
    play({"--recover"});
    EXPECT_EQ(a(), 1);
    EXPECT_THAT(host->refusal("show_recover"), HasSubstr("no unsaved edits"));
    set("/nodes/sum/inputs/b", 20);
    first.reset();
    play();
    const Json left = journal()["recoverable"];
    ASSERT_THAT(left, SizeIs(2));
    for (const Json& each : left) {
        host->call("show_recover", {{"name", each["name"]}});
    }
    EXPECT_EQ(host->call("pin_get", {{"pin", "sum"}})["value"][0], 30);
    EXPECT_THAT(files(), SizeIs(1));
}

TEST_F(Journal, RunsThatAreNeverRecoveredDoNotPileUp) {
    for (int run = 0; run < 35; ++run) {
        host.reset();
        const std::string show = run < 23 ? fmt::format("gone{}.json", run) : "show.json";
        folder.write(show, show_of(1, 2));
        host = start({}, show);
        set_a(100 + run);
        if (run < 23) {
            fs::remove(folder / show);
        }
    }
    await([&] { return files().size() == 20 + 10 + 1; });
    play({"--recover"});
    EXPECT_EQ(a(), 134);
}

TEST_F(Journal, ItStaysSmallUnderManyEdits) {
    play();
    const std::string padding(20'000, 'x');
    for (int edit = 0; edit < 300; ++edit) {
        set("/notes", padding + std::to_string(edit));
    }
    host.reset();
    ASSERT_THAT(files(), SizeIs(1));
    EXPECT_LT(fs::file_size(files()[0]), 1'200'000);
    play({"--recover"});
    EXPECT_EQ(get("/notes"), padding + "299");
}

TEST_F(Journal, AFolderThatCannotBeMadeOrAFullDiskIsReportedAndMendsItself) {
    folder.write("state", "a file in the way");
    play();
    set_a(10);
    await([&] { return journal()["error"].is_string() && host->log().contains("cannot write a journal"); });
    fs::remove(folder / "state");
    await([&] { return journal()["error"].is_null(); });

    const auto limit_files = [&](rlim_t bytes) {
        const rlimit limit{bytes, RLIM_INFINITY};
        ASSERT_EQ(prlimit(host->process_id(), RLIMIT_FSIZE, &limit, nullptr), 0);
    };
    limit_files(50'000);
    set("/notes", std::string(100'000, 'x'));
    set_a(20);
    await([&] { return journal()["error"].is_string(); });
    EXPECT_EQ(host->call("clock_step")["frame"], 1);
    limit_files(RLIM_INFINITY);
    await([&] { return journal()["error"].is_null(); });
    play({"--recover"});
    EXPECT_EQ(a(), 20);
}

TEST_F(Journal, OneOfVersionOneOpensEvenWhenTornAndALaterOneIsKept) {
    play();
    set_a(10);
    const fs::path file = files().at(0);
    const std::string bytes = read_file(source_folder() / "tests/journal/version_1.journal", SIZE_MAX);
    const auto recover_from = [&](const std::string& content) {
        host.reset();
        fs::remove_all(file.parent_path());
        folder.write(file.native(), content);
        play({"--recover"});
        return a();
    };
    EXPECT_EQ(recover_from(bytes), 33);
    EXPECT_EQ(get("/nodes/größe/type"), "math.sin");
    EXPECT_EQ(recover_from(bytes.substr(0, bytes.size() - 9) + std::string(100, '\0')), 11);
    EXPECT_THAT(journal()["recoverable"], IsEmpty());

    std::string damaged = bytes;
    damaged[damaged.find("math.sin")] = '?';
    EXPECT_EQ(recover_from(damaged), 11);
    EXPECT_EQ(journal()["recoverable"][0]["interrupted"], false);

    EXPECT_EQ(recover_from("ghostlight journal 2\n"), 1);
    EXPECT_THAT(host->refusal("show_recover"), HasSubstr("newer Ghostlight"));
    EXPECT_TRUE(fs::exists(file));
}

TEST_F(Journal, AKillAtAnyMomentLeavesAWholeFileAndEveryAcknowledgedEdit) {
    const std::string notes(1'000'000, 'x');
    Json show = Json::parse(show_of(0, 2));
    show["notes"] = notes;
    folder.write("show.json", show.dump());
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same moments on every run
    int acknowledged = 0;
    for (int round = 0; round < 20; ++round) {
        play({"--recover"});
        ASSERT_EQ(a(), acknowledged) << host->log();
        for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
            set_a(++acknowledged);
        }
        host->send("show_save");
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 12'000));
        host.reset();
        ASSERT_TRUE(Json::parse(read_file(folder / "show.json", SIZE_MAX))["notes"] == notes);
    }
}

} // namespace
} // namespace ghost::test
