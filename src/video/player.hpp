#pragma once

#include "video/feed.hpp"
#include "video/media.hpp"
#include "video/playhead.hpp"
#include "video/screen.hpp"
#include "video/soundtrack.hpp"

namespace ghost::video {

/// Shows a clip, and keeps the frames that it will need next decoded.
class Player : Part {
public:
    Player(Media& owner, std::uint64_t key);
    ~Player() override;

    /// Names the file. Null while that is loading or is broken, and then the last picture stays.
    const Clip* load(std::string_view file);
    /// Says where the clip that `load` gave is on this frame.
    void seek(const std::optional<Reel>& reel, const Moment& moment, double show_seconds);

    image::Wire picture() const { return screen_.wire(); }
    audio::Wire sound() const { return soundtrack_.wire(); }
    /// The frames of the show on which the right picture was not ready.
    std::int64_t late() const { return late_; }

    bool parked = false; ///< It has been told not to play, on frames that left its node no state.

private:
    void choose() override;
    void upload() override;
    void distrust() override { screen_.distrust(); }
    bool pending() const override { return feed_ && shown_ && !begun_ && problem.empty(); }
    bool newly_heard() override { return soundtrack_.newly_heard(); }

    void make_wish(const Reel& reel);
    /// Null if there is nothing new to show.
    std::shared_ptr<Frame> fetch(const Reel& reel);
    void report();

    std::string file_;
    std::shared_ptr<io::Assets::Entry> entry_;
    std::shared_ptr<const Clip> clip_;
    std::unique_ptr<Feed> feed_;
    Screen screen_;
    Soundtrack soundtrack_;
    std::optional<Reel> reel_;
    Moment moment_;
    Wish wish_;
    std::vector<std::uint32_t> cue_;
    std::string damage_;  ///< The latest that has been played into.
    std::string refusal_; ///< Why the GPU cannot show it.
    std::int64_t blamed_frames_ = 0;
    std::int64_t late_ = 0;
    bool shown_ = true;
    bool begun_ = false; ///< This clip has given a frame.
};

} // namespace ghost::video
