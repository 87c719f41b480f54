#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ghost {

/// The number of cores that this process may use.
unsigned core_count();

/// Background threads for work that the frame must not wait for: loading, compiling, encoding.
/// Jobs start in the order given and must not throw. Threads start as they are needed.
class Jobs {
public:
    explicit Jobs(unsigned threads = core_count()) : most_threads_(threads) {}
    /// Drops the jobs that have not started and waits for the others.
    ~Jobs();

    void add(std::move_only_function<void()> job);

    /// Blocks until no more than `unfinished` jobs are queued or running.
    void wait(std::size_t unfinished = 0);

private:
    void work();

    unsigned most_threads_;
    std::mutex mutex_;
    std::condition_variable added_;
    std::condition_variable finished_;
    std::deque<std::move_only_function<void()>> queue_;
    std::size_t unfinished_ = 0;
    bool closing_ = false;
    std::vector<std::jthread> threads_;
};

} // namespace ghost
