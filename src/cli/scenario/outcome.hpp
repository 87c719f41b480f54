#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ghost::cli::scenario {

struct Failure {
    std::string message;
    std::string expected; ///< These two are empty if nothing was compared.
    std::string actual;
    std::vector<std::string> pictures; ///< The files that were written to show it.
    std::string step;
    std::uint32_t line = 0;
    std::optional<std::int64_t> frame; ///< Nothing if the scenario could not be run at all.
};

/// What came of one scenario. It ends at its first failure.
struct Outcome {
    std::filesystem::path file;
    std::optional<Failure> failure;
    std::int64_t frames = 0;
    std::int64_t checks = 0;
    std::uint64_t screenshots_hash = 0; ///< Of the bytes of every PNG, in order.
    std::vector<std::string> updated;   ///< Reference images.
    double seconds = 0;

    /// "passed", "failed", or "error" if it could not be run.
    std::string_view result() const { return !failure ? "passed" : failure->frame ? "failed" : "error"; }
    /// A line, and under it the failure and the references that were written.
    std::string text() const;
};

std::string summary(std::span<const Outcome> outcomes, double seconds);
std::string json_report(std::span<const Outcome> outcomes, double seconds);
std::string junit_report(std::span<const Outcome> outcomes, double seconds);

} // namespace ghost::cli::scenario
