#pragma once

#include "base/descriptor.hpp"

#include <functional>
#include <mutex>
#include <vector>

namespace ghost {

/// Work that any thread hands to one particular thread, which polls the descriptor.
class Mailbox {
public:
    using Work = std::move_only_function<void()>;

    Mailbox();

    void post(Work work);
    /// Makes the descriptor readable, with nothing to do.
    void wake() const;

    /// Readable from a post or a wake until the next `run`.
    int descriptor() const { return event_.get(); }

    /// Does all that has been posted so far, in order.
    void run();

private:
    Descriptor event_;
    std::mutex mutex_;
    std::vector<Work> posted_;
};

} // namespace ghost
