#include "base/error.hpp"
#include "base/files.hpp"
#include "io/assets.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>

#include <atomic>

namespace ghost::io {
namespace {

std::atomic<int> reads;

std::string read_text(const std::filesystem::path& file) {
    ++reads;
    std::string text = read_file(file, 100);
    if (text == "broken") {
        fail("{} is broken", file.string());
    }
    return text;
}

std::size_t read_length(const std::filesystem::path& file) { return read_text(file).size(); }

struct Loading : testing::Test {
    Loading() { reads = 0; }

    bool settle() {
        assets.wait();
        return assets.poll();
    }

    test::Scratch folder;
    std::string first = folder.write("first", "one");
    std::atomic<int> arrivals;
    Assets assets{[this] { ++arrivals; }};
    Ticket<read_text> ticket;
};

TEST_F(Loading, NothingShowsUntilItIsPolled) {
    EXPECT_EQ(ticket.request(assets, first), nullptr);
    assets.wait();
    EXPECT_EQ(arrivals, 1);
    EXPECT_EQ(ticket.request(assets, first), nullptr);
    EXPECT_TRUE(ticket.pending() && assets.pending());
    EXPECT_TRUE(assets.poll());
    EXPECT_EQ(*ticket.request(assets, first), "one");
    EXPECT_FALSE(ticket.pending() || assets.pending() || assets.poll());
}

TEST_F(Loading, AFileIsReadOnceForEachKindAndDroppedWithItsLastTicket) {
    Ticket<read_text> twin;
    Ticket<read_length> length;
    const std::string roundabout = folder / "./first";
    ticket.request(assets, first);
    twin.request(assets, roundabout);
    length.request(assets, first);
    settle();
    EXPECT_EQ(ticket.request(assets, first), twin.request(assets, roundabout));
    EXPECT_EQ(*length.request(assets, first), 3);
    EXPECT_EQ(reads, 2);

    twin = {};
    EXPECT_EQ(ticket.request(assets, ""), nullptr);
    EXPECT_EQ(ticket.request(assets, first), nullptr);
    settle();
    EXPECT_EQ(reads, 3);
}

TEST_F(Loading, TheOldFileShowsWhileTheNewIsPendingOrMissing) {
    ticket.request(assets, first);
    settle();
    EXPECT_EQ(*ticket.request(assets, first), "one");
    const std::string second = folder / "second";
    EXPECT_EQ(*ticket.request(assets, second), "one");
    EXPECT_TRUE(settle());
    EXPECT_EQ(*ticket.request(assets, second), "one");
    EXPECT_THAT(ticket.error(), testing::HasSubstr(second));

    assets.reload(folder.write("second", "two"));
    settle();
    EXPECT_EQ(*ticket.request(assets, second), "two");
    EXPECT_EQ(ticket.error(), "");
}

TEST_F(Loading, ABrokenReloadKeepsTheContentAndTheLatestReloadWins) {
    ticket.request(assets, first);
    settle();
    assets.reload(folder.write("first", "broken"));
    settle();
    EXPECT_EQ(*ticket.request(assets, first), "one");
    EXPECT_EQ(ticket.error(), first + " is broken");

    for (int edit = 0; edit <= 20; ++edit) {
        assets.reload(folder.write("first", std::to_string(edit)));
    }
    settle();
    EXPECT_EQ(*ticket.request(assets, first), "20");
    EXPECT_EQ(ticket.error(), "");
}

} // namespace
} // namespace ghost::io
