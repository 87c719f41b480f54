#include "base/error.hpp"
#include "stage.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <fstream>

namespace ghost::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// systemd's end of NOTIFY_SOCKET.
class Manager {
public:
    explicit Manager(const std::string& name) : socket_(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
        sockaddr_un address{.sun_family = AF_UNIX};
        name.copy(address.sun_path, name.size());
        address.sun_path[0] = name[0] == '@' ? '\0' : name[0];
        if (bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address),
                 static_cast<socklen_t>(sizeof address.sun_family + name.size())) != 0) {
            fail_errno("cannot bind {}", name);
        }
    }

    /// All that has come since `heard` was last cleared.
    const std::string& listen() {
        std::array<char, 4096> message{};
        for (ssize_t size = 0; (size = recv(socket_.get(), message.data(), message.size(), 0)) > 0;) {
            heard.append(message.data(), size);
        }
        return heard;
    }

    std::string heard;

private:
    Descriptor socket_;
};

using Service = Stage;

TEST_F(Service, IsReadyWithThePictureAndPingsWhilePausedAndWithNoEngine) {
    Manager manager(folder / "notify");
    play(moving_show(), {"--paused"}, {"NOTIFY_SOCKET=" + (folder / "notify").string(), "WATCHDOG_USEC=60000"});
    eventually("readiness", [&] { return manager.listen().contains("READY=1\nSTATUS=Playing\n"); });
    EXPECT_THAT(manager.heard, testing::StartsWith("STATUS=Starting\n"));
    std::ifstream environment(fmt::format("/proc/{}/environ", status()["engine_pid"].get<int>()));
    EXPECT_THAT(std::string(std::istreambuf_iterator<char>(environment), {}),
                testing::AllOf(HasSubstr("DISPLAY="), Not(HasSubstr("NOTIFY_SOCKET")), Not(HasSubstr("WATCHDOG_"))));

    const auto many_pings = [&] { return std::ranges::count(manager.listen(), '\n') > 25; };
    manager.heard.clear();
    eventually("pings while paused", many_pings);
    with_no_engine("the keeper to give up", [&] { return manager.listen().contains("STATUS=No engine will run"); });
    EXPECT_THAT(manager.heard, testing::AllOf(HasSubstr("STATUS=Restarting the engine"), Not(HasSubstr("READY"))));
    manager.heard.clear();
    with_no_engine("pings with no engine", many_pings);
    EXPECT_THAT(manager.heard, Not(HasSubstr("STATUS")));

    kill(host->process_id(), SIGTERM);
    eventually("the end", [&] { return manager.listen().contains("STOPPING=1\n"); });
    EXPECT_EQ(host->wait_for_exit().code, 0);
}

TEST_F(Service, TakesAnAbstractSocketAndLeavesAnotherProcessesWatchdogAlone) {
    const std::string name = "@" + folder.path().string();
    Manager manager(name);
    play(moving_show(), {}, {"NOTIFY_SOCKET=" + name, "WATCHDOG_USEC=2000", fmt::format("WATCHDOG_PID={}", getpid())});
    host->call("quit");
    host->wait_for_exit();
    EXPECT_EQ(manager.listen(), "STATUS=Starting\nREADY=1\nSTATUS=Playing\nSTOPPING=1\nSTATUS=Stopping\n");
}

} // namespace
} // namespace ghost::test
