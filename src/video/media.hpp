#pragma once

#include "base/time.hpp"
#include "io/assets.hpp"

namespace ghost::audio {
class Sounds;
} // namespace ghost::audio

namespace ghost::image {
class Compositor;
} // namespace ghost::image

namespace ghost::video {

class Feed;
class Media;

/// What a video node holds. Its work is done after the graph's, so it goes on while the node is not being called.
class Part {
public:
    /// `key` is the node's. Its Media must outlive it.
    Part(Media& owner, std::uint64_t key);
    virtual ~Part();
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;

protected:
    // As those of Media.
    virtual void choose() {}
    virtual void upload() {}
    virtual void capture(double /*delta*/, bool /*changed*/) {}
    virtual void distrust() {}
    virtual bool pending() const { return false; }
    virtual bool newly_heard() { return false; }

    Media& media;
    std::string problem; ///< With it, the node is in error though it runs.

private:
    friend class Media;
    std::uint64_t key_;
};

/// All the video of an engine. With none, it has no thread and no process. For the frame thread.
class Media {
public:
    /// `waker` is called from any thread when there is news for a show that is held or starting.
    Media(image::Compositor& compositor, io::Assets& loader, audio::Sounds& audio, std::function<void()> waker);
    ~Media();

    // For the engine, in the order of a frame.

    /// After an exact frame has been evaluated: whether it must be again, since a clip's sound has found a listener.
    bool newly_heard();
    /// Before Compositor::begin_frame: picks each node's frame. If `is_exact`, this and the next two wait.
    void choose(bool is_exact, bool is_run);
    /// After it: sends those frames to the GPU.
    void upload();
    /// After Compositor::draw: records the picture. `delta` is 0 for a frame that is held.
    void capture(double delta, bool changed);
    /// The frame's passes may not have run.
    void distrust();

    /// Whether a clip that is shown has yet to give its first frame.
    bool pending() const;
    /// Calls `visit(key, message)` for each node that has a problem.
    void for_each_problem(const std::function<void(std::uint64_t, std::string)>& visit) const;
    /// Changes whenever those do.
    std::uint64_t problems_version() const;

    // For the parts.

    /// Its content is a Clip.
    std::shared_ptr<io::Assets::Entry> open(const std::filesystem::path& file);
    /// Stops it, and destroys it on another thread once its frames are no longer in use.
    void retire(std::unique_ptr<Feed> feed);
    /// Destroys it on another thread.
    void dispose(std::shared_ptr<void> thing);
    /// Does what blocks, and counts the time.
    void wait(const std::function<void()>& until);

    image::Compositor& images;
    audio::Sounds& sounds;
    const std::function<void()> wake;
    std::string folder; ///< The show's.
    double fps = 60;
    bool hosted = false; ///< The show is being played, and not rendered.
    bool exact = true;
    bool runs = false;
    Clock::duration waited{};

private:
    friend class Part;

    io::Assets& assets_;
    std::vector<Part*> parts_;
    std::vector<std::unique_ptr<Feed>> retired_;
    Jobs probes_;
    Jobs disposal_{2};
};

} // namespace ghost::video
