#pragma once

#include "base/time.hpp"
#include "gpu/gpu.hpp"
#include "graph/declarations.hpp"
#include "graph/evaluator.hpp"
#include "image/compositor.hpp"
#include "io/assets.hpp"
#include "nodes/services.hpp"
#include "shader/compiler.hpp"
#include "show/document.hpp"

namespace ghost::engine {

struct Options {
    std::string gpu;          ///< As gpu::Gpu takes it.
    std::optional<Size> size; ///< In place of the show's.
    image::Alpha alpha = image::Alpha::over_black;
    bool fusion = true;
    std::vector<std::string> pictures; ///< Files that the first frame needs, to load while the device is made.
};

/// A show that is ready to run.
struct Program {
    show::Settings settings;
    std::unique_ptr<graph::Evaluator> evaluator;
};

struct NodeError {
    std::string node;
    std::string message;

    bool operator==(const NodeError&) const = default;
};

enum class Patience : std::uint8_t {
    live,  ///< Draws with what is ready.
    exact, ///< Waits for every load and compile, and so gives the same bytes on every run.
};

/// The frame thread's time, summed.
struct Phases {
    Clock::duration graph{};
    Clock::duration record{}; ///< Includes the waits that gpu::Figures counts.
    Clock::duration wait{};   ///< For loads and compiles.
};

/// Evaluates and draws a show, a frame at a time. It keeps no time and takes no commands: `render` and the host do.
/// All but `compile` is for the frame thread.
class Engine {
public:
    /// `wake` is called from any thread when a load or a compile has ended.
    explicit Engine(Options options, const std::function<void()>& wake = [] {});
    ~Engine();

    Program compile(const show::Settings& settings, graph::Netlist netlist);
    /// Swaps a program in, with the state of the nodes that remain. The old one is left in `program`, and may be
    /// destroyed on any thread.
    void swap(Program& program);
    void set_settings(const show::Settings& settings);
    const show::Settings& settings() const { return program_.settings; }
    graph::Evaluator& evaluator() const { return *program_.evaluator; }
    /// How many have been swapped in.
    std::uint64_t programs() const { return programs_; }
    /// If set, it is called in each frame once the nodes have described their images.
    std::function<void()> on_evaluated;

    /// Runs a frame and records its passes. Returns whether the picture changed.
    bool run(const graph::Frame& frame, Patience patience);
    /// The same for the frame that is held: it shows edits, and advances nothing.
    bool redraw(Patience patience);
    /// Sends the passes, with whatever the caller has added to them.
    void submit();

    /// Of the graph and the picture as they are. The function waits for the GPU, on any thread.
    std::move_only_function<std::uint64_t()> state_hash();

    /// Takes in the files that have loaded. Returns whether there were any.
    bool poll_files();

    graph::PinRequests& pin_requests() { return pin_requests_; }
    /// An exact frame calls this to have a program with the pins that were asked for swapped in. False if it cannot.
    void relink_through(std::function<bool()> relink) { relink_ = std::move(relink); }

    /// What is failing as it runs. The netlist has the faults of the document.
    std::vector<NodeError> errors();
    /// Changes whenever those do.
    std::uint64_t errors_version();

    gpu::Gpu& gpu() { return gpu_; }
    io::Assets& assets() { return assets_; }
    video::Media& media() { return *media_; }
    scene::World& world() { return *world_; }
    physics::World& physics() { return *physics_; }
    control::Service& control() { return *control_; }
    nodes::Shaders& shaders() { return *shaders_; }
    /// Whether a node shows an old file while the new one goes up to the GPU.
    bool uploading() const { return services_.uploading; }
    audio::Sounds& sounds() { return *sounds_; }
    image::Compositor& images() { return images_; }
    /// What a value of type image holds; nothing for `graph::none`.
    image::Wire wire(std::uint32_t value) const;
    const Options& options() const { return options_; }
    Phases& phases() { return phases_; }

private:
    bool draw(const graph::Frame* frame, Patience patience);
    /// Has the nodes whose texts have been set run again.
    void collect_text(Patience patience);
    /// Waits for loads, or else for pins. Returns false if there is nothing to wait for.
    bool await(bool& arrived, int& relinks);

    Options options_;
    io::Assets assets_;
    std::shared_ptr<void> preloaded_; ///< Until the nodes hold the files themselves.
    gpu::Gpu gpu_;
    shader::Compiler compiler_;
    image::Compositor images_;
    std::shared_ptr<scene::World> world_;
    std::shared_ptr<physics::World> physics_;
    std::unique_ptr<nodes::Shaders> shaders_;
    std::unique_ptr<image::text::Typesetter> text_;
    std::unique_ptr<control::Service> control_;
    std::unique_ptr<audio::Sounds> sounds_;
    std::unique_ptr<video::Media> media_;

    nodes::Services services_;
    graph::PinRequests pin_requests_;
    std::function<bool()> relink_;
    Program program_;
    std::uint64_t programs_ = 0;
    Phases phases_;
};

} // namespace ghost::engine
