#include "support/scratch.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
    // Tests never touch the user's caches or state, and property tests try the same cases on every run.
    const ghost::test::Scratch home;
    // NOLINTBEGIN(concurrency-mt-unsafe): no thread has started
    setenv("XDG_CACHE_HOME", (home / "cache").c_str(), 1);
    setenv("XDG_STATE_HOME", (home / "state").c_str(), 1);
    // Nor do they reach the user's sound server, or the buses that SDL and PulseAudio look for. See SoundServer.
    setenv("PULSE_SERVER", ("unix:" + (home / "pulse").string()).c_str(), 1);
    setenv("PULSE_COOKIE", (home / "cookie").c_str(), 1);
    for (const char* bus : {"DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"}) {
        setenv(bus, ("unix:path=" + (home / "no-bus").string()).c_str(), 1);
    }
    setenv("RC_PARAMS", "seed=1", 0);
    // Here and in every child, a message from the Vulkan validation layer aborts.
    setenv("GHOSTLIGHT_VALIDATE", "1", 0);
    setenv("VK_ADD_LAYER_PATH", VALIDATION_LAYER, 0);
    // NOLINTEND(concurrency-mt-unsafe)
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
