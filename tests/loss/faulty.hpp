#pragma once

#include "support/eventually.hpp"
#include "support/mcp_client.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace ghost::test {

/// A show of 64×36 whose feedback grows brighter for hundreds of frames, through the nodes "past", "mix" and "soft".
extern const std::string_view feedback_show;
/// One that stands still: the file "file", inverted by "flip" and blurred by "soft".
extern const std::string_view still_show;

/// A folder with a show in it, and the steering of the fault layer for programs that run there.
class Faults {
public:
    explicit Faults(std::string_view show);

    /// Replaces the rules, which start to count calls.
    void set(std::string_view rules);
    /// How many calls have been made to fail since then.
    int fired() const;
    std::vector<std::string> environment(std::vector<std::string> more = {}) const;

    Scratch folder;

private:
    int serial_ = 0;
};

/// A first picture may be drawn before its nodes are fused, and then rounds differently.
constexpr int fusion_error = 1;

/// The largest difference between two 8-bit PNG files in any channel.
int difference(const std::string& first, const std::string& second);

/// `play` under the fault layer.
struct Faulty : Faults {
    explicit Faulty(std::string_view show,
                    const std::vector<std::string>& arguments = {"show.json", "--offscreen", "--paused"},
                    std::vector<std::string> variables = {});

    Json status() { return client.call("status"); }
    Json step(int frames) { return client.call("clock_step", {{"frames", frames}}); }
    int recoveries() { return status()["gpu"]["recoveries"]; }
    /// Until the checkpoint of the held frame has been committed.
    void await_checkpoint();
    /// Kills the engine, and waits for the next.
    void kill_engine();

    McpClient client;
    Json first_engine = status()["engine_pid"];
};

} // namespace ghost::test
