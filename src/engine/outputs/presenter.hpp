#pragma once

#include "engine/outputs/board.hpp"
#include "engine/outputs/outputs.hpp"
#include "engine/still.hpp"
#include "gpu/window.hpp"

namespace ghost::engine {

/// Gets a playing engine's pictures to its windows and its fixtures. For the frame thread.
class Presenter {
public:
    /// `window` is the show's own, or 0. Throws Error if the device cannot present to it.
    Presenter(Engine& engine, Board& board, std::function<void(std::string)> send, std::uint32_t window);

    // What the keeper's messages come to.

    void set_venue(std::shared_ptr<const PreparedVenue> venue);
    struct Place {
        std::string output;
        std::uint32_t window;
        bool shown; ///< It is on a display.
    };
    void set_places(std::span<const Place> places);
    void set_safe_image(std::shared_ptr<const output::Bitmap> picture) {
        outputs_.sources().set_safe_image(std::move(picture));
    }
    /// Every window is to be given its picture again.
    void repaint();

    /// Whether anybody would see a change.
    bool is_seen() const { return !screens_.empty() || sampler_.has_value(); }
    void picture_changed();
    /// So that a freeze holds the picture that was there when it was asked for.
    void before_draw(Patience patience);
    /// On every turn, once the engine has drawn.
    void present();
    /// After every submit.
    void submitted();
    /// When `present` is needed if no frame comes first.
    Clock::time_point due() const { return std::min(due_, still_.due()); }
    /// Records an output's picture as its window has it, for a screenshot. Throws Error.
    gpu::Image draw(std::string_view name);
    /// What is failing, or nothing.
    const std::string& error() const { return error_; }

private:
    struct Screen {
        std::uint32_t id = 0;
        bool shown = true;
        std::unique_ptr<gpu::Window> window;
        std::optional<std::pair<output::Feed, double>> has; ///< With its level. Nothing if it is owed a picture.
        Clock::time_point retry_at;
        std::string error;
    };

    void post_graph_master();
    void forget();
    void wake_in(Clock::duration wait) { due_ = std::min(due_, Clock::now() + wait); }
    /// Runs `work`, unless it failed less than a second ago, and keeps its failure to itself.
    void attempt(Clock::time_point& retry_at, std::string& error, std::string_view name, auto&& work);
    void present(const std::string& name, Screen& screen);
    void sample_lamps();

    Engine& engine_;
    Board& board_;
    OutputBoard& shared_;
    std::function<void(std::string)> send_;
    Outputs outputs_;
    StillWriter still_;
    std::map<std::string, Screen, std::less<>> screens_; ///< "" is the show's own window.
    output::dmx::LampBoard* lamps_ = nullptr;
    std::optional<output::dmx::Sampler> sampler_;
    Clock::time_point lamps_retry_at_;
    std::string lamps_error_;
    Clock::time_point freeze_retry_at_;
    std::string freeze_error_;
    std::string error_;
    Clock::time_point due_ = Clock::time_point::max();
    std::uint32_t epoch_ = 0;
    bool errors_changed_ = false;
};

} // namespace ghost::engine
