#include "base/error.hpp"
#include "base/files.hpp"
#include "engine/journal/format.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

namespace ghost::test {
namespace {

using namespace engine::journal;

std::string fixture() { return read_file(source_folder() / "tests/journal/version_1.journal", SIZE_MAX); }

/// The patches of the bytes, or none if they are refused.
std::vector<std::string_view> patches_of(std::string_view bytes) {
    try {
        return decode(bytes).patches;
    } catch (const Error&) {
        return {};
    }
}

TEST(Format, IsStillVersionOne) {
    const std::string bytes = fixture();
    const Contents contents = decode(bytes);
    ASSERT_EQ(contents.patches.size(), 3);
    Encoder encoder;
    std::string again = encoder.begin(contents.show, contents.base);
    std::ranges::for_each(contents.patches, [&](std::string_view patch) { encoder.add_patch(again, patch); });
    EXPECT_EQ(again, bytes);
}

TEST(Format, AJournalThatIsCutOrChangedAnywhereGivesTheEditsBeforeThatPlace) {
    const std::string bytes = fixture();
    const std::vector<std::string_view> all = decode(bytes).patches;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const auto ending_by = [&](std::size_t end) {
            std::vector<std::string_view> before = all;
            std::erase_if(before, [&](std::string_view patch) { return patch.data() + patch.size() >= &bytes[end]; });
            return before;
        };
        EXPECT_EQ(patches_of(bytes.substr(0, at)), ending_by(at)) << at;
        std::string changed = bytes;
        changed[at] ^= 4;
        EXPECT_EQ(patches_of(changed), ending_by(at)) << at;
    }
}

} // namespace
} // namespace ghost::test
