#pragma once

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace ghost::test {

inline void run_again_in_own_network(const std::string& mark) {
    if (run_process({{"unshare", "-rn", "true"}}, std::chrono::minutes(1)).exit.code != 0) {
        GTEST_SKIP() << "`unshare -rn` cannot make a network namespace here";
    }
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    const std::string filter = fmt::format("--gtest_filter={}.{}", test.test_suite_name(), test.name());
    const Finished run = run_process({{"unshare", "-rn", program_file(), filter}, {mark}}, std::chrono::minutes(4));
    EXPECT_THAT(run.output, testing::HasSubstr("[  PASSED  ] 1 test")) << run.errors;
}

/// A test that multicasts runs itself again in a namespace that has only loopback. Returns whether this is that run. If
/// not, it has been made and judged.
inline bool inside_own_network() {
    constexpr const char* mark = "GHOSTLIGHT_TEST_OUTER_NETWORK";
    const std::string network = std::filesystem::read_symlink("/proc/self/ns/net");
    if (const char* outer = std::getenv(mark); outer != nullptr) { // NOLINT(concurrency-mt-unsafe): nothing sets it
        return network != outer &&
                       run_process({{"ip", "link", "set", "lo", "up"}}, std::chrono::minutes(1)).exit.code == 0
                   ? true
                   : throw Error("this is not a network namespace of the test's own");
    }
    run_again_in_own_network(fmt::format("{}={}", mark, network));
    return false;
}

} // namespace ghost::test
