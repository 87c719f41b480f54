#include "base/channel.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "support/scratch.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>

#include <random>

namespace ghost {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

Clock::time_point patiently() { return Clock::now() + 60s; }

TEST(Process, GetsItsArgumentsEnvironmentAndFolderAsGiven) {
    const test::Scratch folder;
    const auto finished = run_process(
        {.arguments = {"sh", "-c", R"(echo "$1|$A|${HOME-none}|$PWD"; echo oh >&2; exit 7)", "sh", "a b;$(c) *"},
         .environment = {"A=1", "A=x=y", "HOME"},
         .folder = folder.path()},
        60s);
    EXPECT_EQ(finished.output, "a b;$(c) *|x=y|none|" + canonical(folder.path()).string() + "\n");
    EXPECT_EQ(finished.errors, "oh\n");
    EXPECT_EQ(finished.exit.describe(), "exited with code 7");
}

TEST(Process, OutputLargerThanAPipeArrivesWhole) {
    const auto finished = run_process({{"sh", "-c", "head -c 300000 /dev/zero >&2; head -c 500000 /dev/zero"}}, 60s);
    EXPECT_EQ(finished.output.size(), 500000);
    EXPECT_EQ(finished.errors.size(), 300000);
}

TEST(Process, FailuresAreNamed) {
    EXPECT_THAT([] { Process({{"/no/such/program"}}); },
                ThrowsMessage<Error>(HasSubstr("cannot start /no/such/program: No such file")));
    EXPECT_THAT([] { run_process({{"sleep", "1000"}}, 20ms); }, ThrowsMessage<Error>(HasSubstr("did not finish")));
}

TEST(Process, InheritsOnlyTheDescriptorsNamed) {
    const Descriptor stray(fcntl(STDERR_FILENO, F_DUPFD, 50));
    const Pipe passed = make_pipe();
    const auto finished =
        run_process({.arguments = {"sh", "-c", "ls /proc/$$/fd; true"}, .descriptors = {passed.read.get()}}, 60s);
    EXPECT_EQ(finished.output, "0\n1\n2\n3\n");
}

TEST(Process, OutlivesTheThreadThatStartedItAndReportsItsEnd) {
    std::unique_ptr<Process> process;
    std::jthread([&] { process = std::make_unique<Process>(Launch{{"sleep", "1000"}}); }).join();
    EXPECT_FALSE(process->wait(Clock::now() + 50ms));
    process->kill(SIGTERM);
    EXPECT_TRUE(wait_for(process->exit_descriptor(), POLLIN, patiently()));
    EXPECT_EQ(process->wait({}).value_or(Exit{}).describe(), "was ended by SIGTERM");
    EXPECT_NE(kill(process->id(), 0), 0);
}

TEST(ProcessDeathTest, AHungChildDiesWithAKilledParent) {
    Pipe held = make_pipe();
    const auto start_and_die = [&] {
        const Process child({.arguments = {"sleep", "100"}, .output = held.write.get(), .errors = -1});
        child.kill(SIGSTOP);
        raise(SIGKILL);
    };
    EXPECT_EXIT(start_and_die(), testing::KilledBySignal(SIGKILL), "");
    held.write = Descriptor();
    EXPECT_TRUE(wait_for(held.read.get(), POLLIN, patiently())) << "the child still holds the pipe";
}

TEST(Channel, MessagesOfAnySizeArriveWholeAndInOrderWithoutBlocking) {
    auto [near, far] = make_socket_pair();
    Channel sender(std::move(near));
    Channel receiver(std::move(far));
    std::seed_seq seed{1};
    std::mt19937 random(seed);
    std::vector<std::string> sent;
    std::vector<std::string> received;
    bool queued = false;
    while (received.size() < 200) {
        if (sent.size() < 200 && random() % 3 != 0) {
            sent.emplace_back(random() % (1U << random() % 22), static_cast<char>(sent.size()));
            sender.send(sent.back());
        } else if (const auto message = receiver.receive()) {
            received.emplace_back(*message);
        }
        queued |= !sender.flush() && (sender.events() & POLLOUT) != 0;
    }
    EXPECT_TRUE(received == sent);
    EXPECT_TRUE(queued);
    EXPECT_EQ(sender.events(), POLLIN);
}

TEST(Channel, TalksToAChildInBothDirectionsAtOnce) {
    auto [near, far] = make_socket_pair();
    const Process echo({.arguments = {"cat"}, .input = far.get(), .output = far.get()});
    Channel channel(std::move(near));
    EXPECT_FALSE(channel.receive(Clock::now() + 10ms));
    EXPECT_FALSE(channel.closed());
    const std::string large(5 << 20, 'x');
    channel.send(large);
    EXPECT_TRUE(channel.receive(patiently()) == large);
}

TEST(Channel, APeerThatDiesLeavesItsWholeMessagesAndNoSignal) {
    auto [near, far] = make_socket_pair();
    Channel channel(std::move(near));
    {
        Channel peer(std::move(far));
        channel.send("never read");
        peer.send("last words");
        peer.send(std::string(8 << 20, 'x'));
    }
    channel.send("too late");
    EXPECT_EQ(channel.queued_bytes(), 0);
    EXPECT_EQ(channel.receive(), "last words");
    EXPECT_FALSE(channel.receive(patiently()));
    EXPECT_TRUE(channel.closed());
}

} // namespace
} // namespace ghost
