#pragma once

#include "video/feed.hpp"
#include "video/media.hpp"
#include "video/screen.hpp"

namespace ghost::video {

/// Shows the latest frame of a camera or a stream. Exact frames open neither, and keep the picture that there is.
class Receiver : Part {
public:
    Receiver(Media& owner, std::uint64_t key) : Part(owner, key), screen_(owner.images) {}
    ~Receiver() override { media.retire(std::move(feed_)); }

    /// With no name it is transparent.
    void tune(std::string_view name, bool camera, Size size = {}, double fps = 0);

    image::Wire picture() const { return screen_.wire(); }
    /// Whether it has given a frame, and has not failed since.
    bool connected() const { return begun_ && problem.empty(); }

private:
    void choose() override;
    void upload() override;
    void distrust() override { screen_.distrust(); }

    Origin origin_;
    std::unique_ptr<Feed> feed_;
    Screen screen_;
    bool shown_ = true;
    bool begun_ = false;
};

} // namespace ghost::video
