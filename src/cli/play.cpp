#include "cli/commands.hpp"
#include "engine/engine_process.hpp"
#include "keeper/door.hpp"
#include "keeper/keeper.hpp"
#include "keeper/mcp/transport.hpp"
#include "keeper/output_window.hpp"
#include "keeper/service.hpp"

#include <csignal>
#include <future>

namespace ghost::cli {
namespace {

/// While it lives, a first interrupt ends the show in good order, and a second at once.
class Interrupts {
public:
    explicit Interrupts(keeper::Keeper& keeper) {
        playing = &keeper;
        handle([](int signal) {
            std::signal(signal, SIG_DFL);
            terminated = signal == SIGTERM;
            playing.load()->quit();
        });
        std::signal(SIGPIPE, SIG_IGN); // Nor does a closed terminal or log end the show,
        std::signal(SIGXFSZ, SIG_IGN); // nor a journal that outgrows a limit on the size of files.
    }
    ~Interrupts() { handle(SIG_DFL); }

    /// By SIGTERM, as when the machine shuts down, which says nothing of whether the edits were wanted.
    static inline std::atomic<bool> terminated;

private:
    static void handle(void (*handler)(int)) {
        std::signal(SIGINT, handler);
        std::signal(SIGTERM, handler);
    }

    static inline std::atomic<keeper::Keeper*> playing;
};

void run_in_window(keeper::Keeper& keeper, const Arguments& arguments) {
    keeper::OutputWindow window(keeper, std::filesystem::path(arguments.show).stem().string() + " - Ghostlight",
                                arguments.fullscreen);
    std::packaged_task<void()> run([&, id = window.x11_id()] { keeper.run(id); });
    std::future<void> result = run.get_future();
    const std::jthread thread([&] {
        run();
        window.stop();
    });
    window.serve();
    result.get();
}

} // namespace

int play(const Arguments& arguments) {
    keeper::Service service;
    keeper::Keeper keeper({arguments.show, arguments.gpu, arguments.size, arguments.paused, arguments.frames,
                           arguments.screenshot, std::nullopt, arguments.recording, false, arguments.venue});
    keeper.keep_journal(arguments.recover);
    if (service) {
        keeper.observe([&](const keeper::Condition& condition) { return service.report(condition); });
    }
    const Interrupts interrupts(keeper);
    const keeper::Door door(keeper);
    std::unique_ptr<keeper::mcp::Transport> transport;
    if (arguments.mcp == "stdio") {
        transport = keeper::mcp::serve_stdio(keeper);
    } else if (!arguments.mcp.empty()) {
        transport = keeper::mcp::serve_http(keeper, static_cast<std::uint16_t>(std::stoi(arguments.mcp)));
    }
    if (arguments.offscreen) {
        keeper.run();
    } else {
        run_in_window(keeper, arguments);
    }
    if (!Interrupts::terminated) {
        keeper.set_journal_aside();
    }
    return 0;
}

int be_engine(const Arguments& arguments) {
    return engine::run_engine_process(
        {{arguments.gpu, arguments.size}, arguments.window, arguments.frames.value_or(INT64_MAX)});
}

} // namespace ghost::cli
