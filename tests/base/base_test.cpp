#include "base/error.hpp"
#include "base/files.hpp"
#include "base/jobs.hpp"
#include "base/nearest.hpp"
#include "base/pool.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>

#include <atomic>

namespace ghost {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, WritingFollowsLinksKeepsPermissionsAndLeavesNoDraft) {
    const test::Scratch folder;
    const auto real = folder.write("real/bühne.json", "old");
    fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(real, folder / "link.json");
    write_file(folder / "link.json", "new", Durability::power_cut);
    EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
    EXPECT_EQ(read_file(real, 100), "new");
    EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "real"), {}), 1);
}

TEST(Files, FailuresNameTheFileAndTheCause) {
    const test::Scratch folder;
    EXPECT_THAT([&] { read_file(folder / "absent", 9); }, ThrowsMessage<Error>(HasSubstr("absent: No such file")));
    EXPECT_THAT([&] { read_file(folder.path(), 9); }, ThrowsMessage<Error>(HasSubstr("a folder")));
    EXPECT_THAT([&] { read_file(folder.write("big", "12345"), 4); }, ThrowsMessage<Error>(HasSubstr("limit")));
    EXPECT_THAT([&] { write_file(folder / "no/file", "", Durability::crash); },
                ThrowsMessage<Error>(HasSubstr("no/file: No such file")));
}

TEST(Nearest, SuggestsOnlyWhatIsClose) {
    const auto hint = [](std::string_view typed) {
        Nearest nearest(typed);
        for (const char* name : {"image.blend", "image.blur", "color", "frequency"}) {
            nearest.offer(name);
        }
        return nearest.hint();
    };
    EXPECT_THAT(hint("image.bulr"), HasSubstr("\"image.blur\""));
    EXPECT_THAT(hint("blur"), HasSubstr("\"image.blur\""));
    EXPECT_THAT(hint("Colour"), HasSubstr("\"color\""));
    EXPECT_THAT(hint("freq"), HasSubstr("\"frequency\""));
    EXPECT_EQ(hint("radius"), "");
}

TEST(Pool, AnErasedHandleNeverNamesALaterEntry) {
    Pool<int, std::string> pool;
    const auto first = pool.add("first");
    pool.erase(first);
    const auto second = pool.add("second");
    EXPECT_EQ(second.index, first.index);
    EXPECT_EQ(pool.find(first), nullptr);
    EXPECT_EQ(pool.find({}), nullptr);
    EXPECT_EQ(*pool.find(second), "second");
}

TEST(Jobs, WaitReturnsOnceAllHaveRun) {
    std::atomic<int> sum = 0;
    Jobs jobs(3);
    for (int i = 1; i <= 100; ++i) {
        jobs.add([&sum, i] { sum += i; });
    }
    jobs.wait();
    EXPECT_EQ(sum, 5050);
}

} // namespace
} // namespace ghost
