#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ghost::engine {

/// What passes between the keeper and its engine: a kind, and the fields that are listed here.
struct Message {
    enum class Kind : std::uint8_t {
        // Either way.
        pins, ///< Packed graph::Declarations: all that an engine knows. The next one starts from them.
        // To the engine.
        plugins,    ///< Their packed descriptions, before anything else.
        subpatch,   ///< Path, text, and the error if it could not be read. It counts from the next link.
        show,       ///< Path and text. The show goes on from the board.
        new_show,   ///< Path and text. It starts from nothing.
        patch,      ///< A checked patch.
        relink,     ///< A subpatch has changed.
        file,       ///< The path of a file that has changed on disk.
        watching,   ///< The files that the engine has named are being watched.
        call,       ///< Id, command, arguments, and the most bytes of PNG.
        cancel,     ///< Id.
        order,      ///< Its serial number, and the events that carry it to a node.
        quarantine, ///< The key of each node that is not to run.
        repaint,    ///< The window has lost its picture.
        venue,      ///< Its checked text.
        places,     ///< For each of its outputs that has a window: name, window, and whether that is shown.
        safe_image, ///< Width, height and pixels.
        stop,       ///< Run no more frames.
        // To the keeper.
        ready,     ///< The GPU's name. The first picture has been drawn.
        errors,    ///< The frames that had run, then node and message for each node that is failing.
        files,     ///< The path of each file that it holds.
        reply,     ///< Id, JSON, PNG and error.
        event,     ///< Its kind, and its details as a JSON object.
        blame,     ///< The key of a node to quarantine, and why.
        gpu_state, ///< "recovering", then "ok" or "failed".
        master,    ///< The graph has changed one of the master's switches.
        finished,  ///< The frames that were asked for have run.
        fatal,     ///< Why the engine is ending.
    };

    Kind kind;
    std::vector<std::string_view> fields; ///< These point into the bytes that were unpacked.

    static Message unpack(std::string_view bytes);
    std::string pack() const;

    std::uint64_t number(std::size_t field) const;
};

} // namespace ghost::engine
