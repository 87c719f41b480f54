#pragma once

#include "base/jobs.hpp"
#include "output/feed.hpp"

#include <map>

namespace ghost {
class SharedMemory;
} // namespace ghost

namespace ghost::output {

/// The pictures of a freeze, by name. A copy in shared memory serves a new device and a new engine.
class Freezer {
public:
    /// `memory` may be null.
    Freezer(gpu::Gpu& gpu, SharedMemory* memory) : gpu_(gpu), memory_(memory) {}
    ~Freezer();

    /// Starts the pipeline, and says whether it is built.
    bool ready() const;

    /// Null if that picture is not frozen.
    const Feed* find(std::string_view name);
    const Feed& freeze(const std::string& name, const Feed& live);
    /// Once pictures have been frozen, and before they are submitted. It does not wait.
    void save();
    void thaw();
    /// What passes have written is not to be trusted.
    void forget();

private:
    void restore();

    gpu::Gpu& gpu_;
    SharedMemory* memory_;
    std::mutex mutex_; ///< Guards that.
    std::map<std::string, Feed, std::less<>> frozen_;
    bool owed_ = true; ///< The copy may hold what `frozen_` lacks.
    Jobs jobs_{1};
};

} // namespace ghost::output
