#include "base/jobs.hpp"

#include <tbb/info.h>

namespace ghost {

unsigned core_count() { return tbb::info::default_concurrency(); }

Jobs::~Jobs() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    added_.notify_all();
}

void Jobs::add(std::move_only_function<void()> job) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(job));
    if (++unfinished_ > threads_.size() && threads_.size() < most_threads_) {
        threads_.emplace_back([this] { work(); });
    }
    added_.notify_one();
}

void Jobs::wait(std::size_t unfinished) {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return unfinished_ <= unfinished; });
}

void Jobs::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        added_.wait(lock, [this] { return closing_ || !queue_.empty(); });
        if (closing_) {
            return;
        }
        {
            auto job = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            job();
        }
        lock.lock();
        --unfinished_;
        finished_.notify_all();
    }
}

} // namespace ghost
