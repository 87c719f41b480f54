#pragma once

#include "control/recording.hpp"
#include "engine/message.hpp"
#include "graph/library.hpp"

#include <deque>
#include <functional>

namespace ghost::control {
class Recorder;
} // namespace ghost::control

namespace ghost::engine {

class Engine;

/// Whether such a message changes the document. The keeper records those, and its engine counts them.
bool is_recorded_edit(Message::Kind kind);
/// Takes each packed message on its way to an engine.
void record_message(control::Recorder& recorder, std::string_view packed);

/// Gives an engine the frames of a recording: their clocks, their inputs and the edits between them.
class Replay {
public:
    /// Throws Error if the file is no recording, or has no frames. With `inputs_only`, the show stays as it is.
    Replay(const std::filesystem::path& file, bool inputs_only);

    std::int64_t frames() const { return frames_; }

    /// What is edited. `relink` swaps in a program for the two.
    struct Stage {
        Engine& engine;
        show::Document& show;
        graph::Library& library;
        std::function<void()> relink;
    };
    /// Makes ready for the next frame, and returns it.
    graph::Frame next(const Stage& stage);

private:
    void take_edits(std::uint64_t count, const Stage& stage);
    /// Returns whether the show has to be linked again.
    bool take_edit(const control::Record& edit, const Stage& stage, bool linking);

    control::RecordingReader reader_;
    bool inputs_only_;
    std::int64_t frames_ = 0;
    std::vector<std::uint64_t> lost_; ///< Frames that an engine recorded and died in, by their count; the last first.
    std::uint64_t frames_read_ = 0;
    std::deque<control::Record> edits_; ///< Those that the engine has not taken in yet.
    std::uint64_t edits_taken_ = 0;
    bool begun_ = false;
    control::Events events_;
};

} // namespace ghost::engine
