#pragma once

#include "audio/signals.hpp"
#include "engine/offline.hpp"
#include "support/scratch.hpp"

#include <gmock/gmock.h>

namespace ghost::test {

/// A tiny show. In `nodes`, which is the inside of "nodes", ' stands for " and @name for a wire. `settings` ends with a
/// comma.
std::string sound_show(std::string_view nodes, std::string_view settings = "");

/// Runs shows in this process as `render` does, to look at their pins on every frame.
class Listening : public testing::Test {
protected:
    /// Calls `each(seconds)` after every frame.
    void run(std::string_view nodes, double fps, double seconds, const std::function<void(double)>& each = {},
             double start = 0);

    std::span<const double> numbers(std::string_view pin);
    double number(std::string_view pin) { return numbers(pin).front(); }

    Scratch folder;
    std::unique_ptr<engine::Offline> offline;
};

} // namespace ghost::test
