#pragma once

#include "engine/offline.hpp"

#include <span>

namespace ghost::cli::bench {

struct Setup {
    std::uint32_t count; ///< Of nodes, elements or layers, as the workload says.
    std::int64_t frames;
    Size size;
    std::string gpu;
    bool peers;
};

struct Figure {
    std::string name;
    double value;
    enum class Bound : std::uint8_t { none, at_most, at_least } bound = Bound::none;
    double limit = 0;

    bool holds() const { return bound == Bound::none || (bound == Bound::at_most ? value <= limit : value >= limit); }
};

inline Figure at_most(std::string name, double value, double limit) {
    return {std::move(name), value, Figure::Bound::at_most, limit};
}
inline Figure at_least(std::string name, double value, double limit) {
    return {std::move(name), value, Figure::Bound::at_least, limit};
}

struct Peer {
    std::string name;
    double ms;
    double check;
    std::string json; ///< All that its script printed.
};

using Pixels = std::vector<std::byte>;

struct Result {
    engine::Report report;       ///< With no frames if the workload draws none.
    std::vector<Figure> quality; ///< That the work was done. One that does not hold fails the benchmark.
    std::vector<Figure> targets; ///< How fast. These depend on the machine, so missing one is only reported.
    std::optional<Peer> peer;
    std::vector<std::pair<std::string, Pixels>> pictures; ///< By name, at the size of the setup.
};

struct Workload {
    std::string_view name;
    std::string_view summary;
    std::uint32_t count;
    std::int64_t frames;
    Size size;
    std::string (*show)(const Setup&);
    Result (*measure)(const Setup&);
    void (*write_files)(const Setup&, const std::filesystem::path& folder) = nullptr; ///< Those that the show names.
};

std::span<const Workload> graph_workloads();
std::span<const Workload> script_workloads();
std::span<const Workload> perform_workloads();
std::span<const Workload> image_workloads();
std::span<const Workload> video_workloads();
std::span<const Workload> scene_workloads();
std::span<const Workload> light_workloads();
std::span<const Workload> ladder_workloads();
std::span<const Workload> suite_workloads();
std::span<const Workload> pile_workloads();
std::span<const Workload> guard_workloads();
std::span<const Workload> output_workloads();
std::span<const Workload> deadline_workloads();
std::span<const Workload> runaway_workloads();
std::span<const Workload> control_workloads();
std::span<const Workload> file_workloads();
std::span<const Workload> host_workloads();
std::span<const Workload> editor_workloads();
std::span<const Workload> checkpoint_workloads();
std::span<const Workload> clock_workloads();
std::span<const Workload> shader_node_workloads();
std::span<const Workload> audio_workloads();

/// Builds the text of a show.
class ShowText {
public:
    ShowText(Size size, std::string_view output);

    /// `inputs` is the inside of a JSON object. Returns a wire from the node, as JSON.
    std::string add(std::string_view name, std::string_view type, std::string_view inputs = "");
    std::string finish() && { return std::move(text_) + "\n}}\n"; }

private:
    std::string text_;
};

/// Runs a show as `render` does.
engine::Offline run(std::string show, const Setup& setup, engine::Options options = {});

Pixels read_pixels(gpu::Gpu& gpu, gpu::Image image);
/// The last frame's.
Pixels picture_of(engine::Offline& offline);
/// A node's image, as an 8-bit picture.
Pixels pixels_of(engine::Offline& offline, std::string_view node);

/// Runs the script of this name in share/ghostlight/bench/peers. `input` is a file or folder for it to read.
Peer run_peer(std::string_view name, const Setup& setup, std::string_view gpu = "",
              const std::filesystem::path& input = {});

} // namespace ghost::cli::bench
