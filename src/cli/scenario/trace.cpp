#include "cli/scenario/trace.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace ghost::cli::scenario {
namespace {

constexpr std::size_t digits = 8;

Trace read_trace(const std::filesystem::path& file) {
    std::istringstream text(read_file(file, SIZE_MAX));
    Trace trace;
    while (!(text >> std::ws).eof()) {
        TraceLine& line = trace.emplace_back();
        if (!(text >> line.frame >> line.tick >> std::quoted(line.node) >> std::quoted(line.hashes))) {
            fail("line {} of {} is not a frame, a tick, a node and its hashes", trace.size(), file.string());
        }
    }
    return trace;
}

void write_trace(const std::filesystem::path& file, const Trace& trace) {
    std::ostringstream text;
    for (const TraceLine& line : trace) {
        text << line.frame << ' ' << line.tick << ' ' << std::quoted(line.node) << " \"" << line.hashes << "\"\n";
    }
    std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
    write_file(file, text.view(), Durability::crash);
}

} // namespace

std::optional<Failure> compare_traces(const Trace& expected, const Trace& actual, std::string_view other) {
    const auto [theirs, ours] = std::ranges::mismatch(expected, actual);
    if (theirs == expected.end() && ours == actual.end()) {
        return std::nullopt;
    }
    const bool both = theirs != expected.end() && ours != actual.end();
    const TraceLine& line = ours == actual.end() || (both && theirs->tick < ours->tick) ? *theirs : *ours;
    Failure failure{.frame = line.frame};
    if (!both || std::tie(theirs->frame, theirs->tick, theirs->node) != std::tie(ours->frame, ours->tick, ours->node)) {
        failure.message = fmt::format("the physics differs from {} first at tick {}: only one of them ran \"{}\"",
                                      other, line.tick, line.node);
        return failure;
    }
    const std::size_t body = (std::ranges::mismatch(theirs->hashes, ours->hashes).in2 - ours->hashes.begin()) / digits;
    failure.message = fmt::format("the physics differs from {} first at tick {}, in body {} of \"{}\"", other,
                                  line.tick, body, line.node);
    return failure;
}

std::optional<Failure> compare_trace(const std::filesystem::path& file, const Trace& actual, bool update,
                                     Outcome& outcome) {
    std::optional<Failure> failure;
    try {
        failure = compare_traces(read_trace(file), actual, file.filename().string());
    } catch (const Error& error) {
        failure = {.message = fmt::format("{}; --update writes it", error.what()), .frame = 0};
    }
    if (failure && update) {
        write_trace(file, actual);
        outcome.updated.push_back(file);
        return std::nullopt;
    }
    return failure;
}

} // namespace ghost::cli::scenario
