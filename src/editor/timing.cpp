#include "base/files.hpp"
#include "base/mailbox.hpp"
#include "base/process.hpp"
#include "editor/window.hpp"
#include "show/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace ghost::editor {
namespace {

using namespace std::chrono_literals;

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times.empty() ? 0 : times[times.size() / 2];
}

double mean(const std::vector<double>& times) {
    return std::reduce(times.begin(), times.end()) / static_cast<double>(std::max<std::size_t>(times.size(), 1));
}

double time_of(const std::function<void()>& work) {
    const Clock::time_point start = Clock::now();
    work();
    return milliseconds(Clock::now() - start);
}

/// The editor on a screen of 1920×1080 that nobody sees: it builds its draw lists, and no driver draws them.
class Rig {
public:
    Rig(const Options& options, bool paused) {
        Launch launch{{program_file().replace_filename("ghostlight"), "play", options.show, "--offscreen"}};
        launch.arguments.append_range(options.play);
        launch.arguments.append_range(std::vector<std::string>(paused ? 1 : 0, "--paused"));
        host_ = std::make_unique<Process>(launch);
        while (!std::ranges::contains(engine::running_shows(), host_->id(), &engine::RunningShow::process_id)) {
            if (host_->wait(Clock::now() + 10ms)) {
                fail("the host did not start");
            }
        }
        probe = std::make_unique<Link>(engine::connect_to_show(host_->id()), [] {});
        while (!probe->ask("status").error.empty() && !probe->closed()) {
        }
        ImGuiIO& io = ImGui::GetIO();
        io.DisplaySize = {1920, 1080};
        io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    }
    ~Rig() {
        app_.reset();
        probe->ask("quit", R"({"discard":true})");
        host_->wait(Clock::now() + 5s);
    }
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    Workspace& attach(const Options& options) {
        app_ = std::make_unique<App>(options, [this] { news_.wake(); });
        frame();
        return *app_->workspace();
    }
    void detach() { app_.reset(); }

    void frame() {
        app_->attend();
        ImGui::NewFrame();
        app_->draw();
        ImGui::Render();
        for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
            texture->SetStatus(texture->Status == ImTextureStatus_WantDestroy ? ImTextureStatus_Destroyed
                                                                              : ImTextureStatus_OK);
        }
    }

    /// As the window does: it sleeps until there is news, and draws that at most 33 times a second.
    void run_for(Clock::duration duration) {
        const Clock::time_point end = Clock::now() + duration;
        for (Clock::time_point due; Clock::now() < end;) {
            if (app_ && Clock::now() >= due) {
                frame();
                due = Clock::now() + 30ms;
            }
            wait_for(news_.descriptor(), POLLIN, app_ ? std::min({app_->attend(), due, end}) : end);
            news_.run();
        }
    }

    std::unique_ptr<Link> probe;

private:
    Context context_;
    Mailbox news_;
    std::unique_ptr<Process> host_;
    std::unique_ptr<App> app_;
};

} // namespace

std::string time_editing(const Options& options, int frames) {
    constexpr int edit_count = 100;
    Rig rig(options, true);
    Workspace* workspace = nullptr;
    const double open_ms = time_of([&] { workspace = &rig.attach(options); });
    Client& client = workspace->desk.client;
    Graph& graph = client.graph();
    const auto time_frames = [&] {
        rig.run_for(300ms);
        std::vector<double> times(frames);
        std::ranges::generate(times, [&] { return time_of([&] { rig.frame(); }); });
        return median(times);
    };
    graph.select(graph.nodes[graph.nodes.size() / 2].name);
    const double idle_ms = time_frames();
    const int vertices = ImGui::GetDrawData()->TotalVtxCount;
    workspace->canvas.show_all();
    const double overview_ms = time_frames();

    // The host's history is of the same class, and is given the same changes.
    const std::string before = graph.document.text();
    show::Document twin = graph.document;
    show::History history;
    const auto edit = [&](int number) {
        const std::string& node =
            graph.nodes[1 + (static_cast<std::size_t>(number) * 97 % (graph.nodes.size() - 1))].name;
        const Patch patch = Patch().add(input_path(node, "b"), spell(number + 2.0));
        history.record(show::apply_patch(twin, patch.text()));
        client.edit(patch);
    };
    for (int number = 0; number < edit_count; ++number) {
        edit(number);
    }
    const double documents = 1 + (static_cast<double>(history.bytes()) / static_cast<double>(before.size()));
    const bool all_edited = graph.document.text() == twin.text();
    std::vector<double> undos(edit_count);
    std::ranges::generate(undos, [&] { return time_of([&] { client.undo(); }); });
    const bool undone = all_edited && graph.document.text() == before;

    std::vector<double> saves;
    std::vector<double> rewires;
    for (int round = 0; round < 9; ++round) {
        edit(round);
        saves.push_back(time_of([&] { client.command("show_save"); }));
    }
    const bool saved = read_file(options.show, SIZE_MAX / 2) == graph.document.text() && !client.edited();
    for (std::size_t round = 0; round < 9 && !graph.wires.empty(); ++round) {
        rewires.push_back(time_of([&] { client.edit(edits::disconnect(graph, graph.wires[0])); }));
        rig.run_for(100ms);
    }
    return fmt::format(
        R"({{"nodes":{},"vertices":{},"open_ms":{},"idle_frame_ms":{},"overview_frame_ms":{},"undo_ms":{},)"
        R"("save_ms":{},"rewire_ms":{},"history_documents":{},"undone_exactly":{:d},"saved_exactly":{:d}}})",
        graph.nodes.size(), vertices, open_ms, idle_ms, overview_ms, median(undos), median(saves), median(rewires),
        documents, undone, saved);
}

std::string time_watching(const Options& options, int frames) {
    constexpr int frames_a_round = 120;
    Rig rig(options, false);
    std::array<std::vector<double>, 2> cpu; // Alone, and watched.
    std::array<std::vector<double>, 2> gpu;
    const auto frame_now = [&] { return Value{rig.probe->ask("status").json}["frame"].integer(); };
    const auto measure = [&](std::size_t watched) {
        const int wanted = std::min(frames, frames_a_round);
        for (const int last = frame_now() + wanted + 4; frame_now() < last && !rig.probe->closed();) {
            rig.run_for(250ms);
        }
        const Reply reply = rig.probe->ask("node_times", R"({"frames":0})");
        for (auto [key, times] : {std::pair("cpu_ms", &cpu.at(watched)), std::pair("gpu_ms", &gpu.at(watched))}) {
            const std::vector<double> recent = Value{reply.json}["recent"][key].numbers();
            times->insert(times->end(), recent.end() - std::min<std::ptrdiff_t>(wanted, std::ssize(recent)),
                          recent.end());
        }
    };
    double pictures = 0;
    double seconds = 0;
    std::size_t thumbnails = 0;
    std::size_t pins = 0;
    rig.run_for(1s);
    for (int done = 0; done < frames; done += frames_a_round) {
        measure(0);
        Live& live = rig.attach(options).desk.live;
        rig.run_for(700ms);
        const auto taken = static_cast<double>(live.pictures_taken());
        seconds += time_of([&] { measure(1); }) / 1000;
        pictures += static_cast<double>(live.pictures_taken()) - taken;
        thumbnails = live.thumbnails_shown();
        pins = live.readings_shown();
        rig.detach();
    }
    const auto longest = [](const std::vector<double>& times) {
        return std::ranges::fold_left(times, 0.0, std::ranges::max);
    };
    return fmt::format(R"({{"alone_cpu_ms":{},"alone_gpu_ms":{},"cpu_ms":{},"gpu_ms":{},"alone_longest_cpu_ms":{},)"
                       R"("longest_cpu_ms":{},"thumbnails_shown":{},"pins_shown":{},"pictures_per_second":{}}})",
                       mean(cpu[0]), mean(gpu[0]), mean(cpu[1]), mean(gpu[1]), longest(cpu[0]), longest(cpu[1]),
                       thumbnails, pins, pictures / seconds);
}

} // namespace ghost::editor
