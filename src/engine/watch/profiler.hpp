#pragma once

#include "engine/command.hpp"
#include "engine/owners.hpp"

#include <array>
#include <map>

namespace ghost::engine {

/// Answers `node_times`. It always keeps the times of the latest frames, and goes by node only while someone asks.
class Profiler {
public:
    explicit Profiler(Host& host) : host_(host) {}

    void timed(float cpu_ms, float gpu_ms) { recent_[timed_++ % recent_.size()] = {cpu_ms, gpu_ms}; }
    void ask(const Call& call) { surveys_.push_back({call, call.integer("frames").value_or(10)}); }
    void cancel(RequestId id);
    void serve(bool drew, bool playing);

private:
    struct Times {
        double cpu_ms = 0;
        double gpu_ms = 0;
    };
    struct Survey {
        Call call;
        std::int64_t wanted;
        std::int64_t cpu_frames = 0;
        std::int64_t gpu_frames = 0;
        std::uint64_t gpu_serial = 0;
        std::map<std::string, Times, std::less<>> nodes; ///< Sums. What belongs to no node is under "".
        std::map<std::string_view, double> passes;

        Times& of(std::string_view node);
    };
    using Recent = std::array<Times, 120>;

    void sample(Survey& survey, std::span<const Owned> owners);
    static Reply reply(const Survey& survey, const Recent& recent, std::uint64_t timed);

    Host& host_;
    Recent recent_;
    std::uint64_t timed_ = 0;
    std::vector<Survey> surveys_;
};

} // namespace ghost::engine
