#include "cli/commands.hpp"
#include "engine/engine_process.hpp"
#include "keeper/keeper.hpp"
#include "keeper/mcp/transport.hpp"
#include "keeper/output_window.hpp"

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
            playing.load()->quit();
        });
        std::signal(SIGPIPE, SIG_IGN); // Nor does a closed terminal or log end the show.
    }
    ~Interrupts() { handle(SIG_DFL); }

private:
    static void handle(void (*handler)(int)) {
        std::signal(SIGINT, handler);
        std::signal(SIGTERM, handler);
    }

    static inline std::atomic<keeper::Keeper*> playing;
};

} // namespace

int play(const Arguments& arguments) {
    keeper::Keeper keeper(
        {arguments.show, arguments.gpu, arguments.size, arguments.paused, arguments.frames, arguments.screenshot});
    const Interrupts interrupts(keeper);
    std::unique_ptr<keeper::mcp::Transport> transport;
    if (arguments.mcp == "stdio") {
        transport = keeper::mcp::serve_stdio(keeper);
    } else if (!arguments.mcp.empty()) {
        transport = keeper::mcp::serve_http(keeper, static_cast<std::uint16_t>(std::stoi(arguments.mcp)));
    }
    if (arguments.offscreen) {
        keeper.run();
        return 0;
    }
    keeper::OutputWindow window(std::filesystem::path(arguments.show).stem().string() + " - Ghostlight",
                                keeper.first_size());
    std::packaged_task<void()> run([&, id = window.x11_id()] { keeper.run(id); });
    std::future<void> result = run.get_future();
    const std::jthread thread([&] {
        run();
        window.stop();
    });
    window.serve(keeper);
    result.get();
    return 0;
}

int be_engine(const Arguments& arguments) {
    return engine::run_engine_process(
        {{arguments.gpu, arguments.size}, arguments.window, arguments.frames.value_or(INT64_MAX)});
}

} // namespace ghost::cli
