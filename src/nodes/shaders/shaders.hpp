#pragma once

#include "graph/declarer.hpp"
#include "nodes/shaders/data_textures.hpp"
#include "nodes/shaders/shader_files.hpp"
#include "shader/run/runner.hpp"

#include <set>

namespace ghost::nodes {

class Player;

/// For the types whose file is a shader.
extern const graph::Declarer shader_declarer;

/// A node's persistent state, out of a checkpoint.
struct SavedState {
    struct Piece {
        std::uint32_t part;
        gpu::ImageSpec spec;
        std::vector<std::byte> bytes;
    };

    std::vector<Piece> pieces;
    std::uint64_t frames = 0; ///< How many times it had advanced.
    bool same_frame = false;  ///< No frame has run since.
    bool held = false;        ///< It has what the last frame left, as well as what that started from.
};

/// What an engine's shader nodes share. It belongs to the frame thread, and costs nothing while there are none.
class Shaders {
public:
    Shaders(gpu::Gpu& gpu, io::Assets& assets, shader::Compiler& compiler);

    // For the engine.

    /// As ShaderFiles::keep_in.
    void keep_in(SharedMemory& memory) { files_.keep_in(memory); }
    /// Starts the pipelines of the files that have arrived, ahead of the next frame.
    void files_arrived();
    /// Around the evaluating and drawing of a frame.
    void begin_frame(bool frame_runs, bool frame_is_exact);
    void end_frame();
    /// Takes in how the passes that the GPU has finished went.
    void poll();

    /// Visits what Runner::list_state does, with its node's key and how many times it has advanced.
    using Visit = std::function<void(std::uint64_t key, std::uint64_t frames, const shader::StatePiece&)>;
    void list_state(bool held, const Visit& visit) const;
    /// On a new device: each node, by its key, starts from this once its shader has loaded, or else from nothing.
    void restore(std::map<std::uint64_t, SavedState> saved);
    bool restoring() const { return !saved_.empty(); }

    // For nodes.

    /// Its content is a Compiled.
    std::shared_ptr<io::Assets::Entry> open(std::string_view file);
    shader::Device device() const;
    /// Whether this frame may wait for a pipeline.
    bool patient() const { return exact_ || starting; }

    std::string folder; ///< The show's, which messages leave out of a path.
    double fps = 60;
    double budget_ms = 1000.0 / 60;
    bool starting = false; ///< There is no picture yet, so waiting for a pipeline costs nothing.

private:
    friend class Player;

    gpu::Gpu& gpu_;
    shader::Workshop workshop_{gpu_};
    DataTextures textures_{gpu_};
    std::set<Player*> players_;
    std::vector<Player*> unsettled_; ///< Those that `poll` has to ask.
    std::map<std::uint64_t, SavedState> saved_;
    bool runs_ = false;
    bool exact_ = false;
    ShaderFiles files_;
};

} // namespace ghost::nodes
