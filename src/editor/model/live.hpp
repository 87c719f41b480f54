#pragma once

#include "editor/model/client.hpp"

struct ImTextureData;

namespace ghost::editor {

/// A picture that Dear ImGui can draw. Change it only between frames.
class Texture {
public:
    Texture();
    ~Texture();

    /// `rgba8` starts at its first pixel, and has rows of `stride` pixels.
    void set(const std::byte* rgba8, Size size, std::uint32_t stride);
    ImTextureID id() const;

private:
    void release();

    std::unique_ptr<ImTextureData> data_;
};

/// Asks the show for what the last frame wanted to see of it, and for nothing else. A show that plays is asked at a
/// steady rate, which drops while the answers stay the same, and one that is held only after a change.
class Live {
public:
    struct Picture {
        Texture texture;
        Size full; ///< Empty until it has come.
        std::string version;
        std::string error;
        std::uint32_t side = 0;
        std::uint64_t wanted = 0;
    };
    struct Reading {
        Type type = Type::any;
        std::size_t count = 0;
        std::string first; ///< A JSON list of the first elements, if the show sent them.
        std::uint64_t wanted = 0;
    };

    explicit Live(Client& client) : client_(client) {}

    void begin_frame() { ++frame_; }

    // These give what is known, and want more of it. Names are in full, as commands take them.

    const Picture& thumbnail(const std::string& node, std::uint32_t side);
    /// A larger one, more often. `camera` is as `thumbnails` takes it, or empty.
    const Picture& view(const std::string& node, std::uint32_t side, const std::string& camera = "");
    const Reading& reading(const std::string& pin);
    /// The last reply to a command that only reads. There is one series for each `slot`.
    Value poll(std::string_view slot, std::string_view command, const std::string& arguments, Clock::duration period);

    /// What an output last carried, without asking.
    std::optional<Type> type_of(const std::string& pin) const;

    /// Sends what is due, and returns when more will be.
    Clock::time_point attend();

    std::uint64_t pictures_taken() const { return pictures_taken_; }
    std::size_t thumbnails_shown() const;
    std::size_t readings_shown() const;

private:
    struct Series {
        Clock::time_point asked;
        std::uint64_t epoch = 0;
        int unchanged = 0; ///< Replies in a row.
        bool stale = true; ///< Something else is wanted.
        bool asking = false;
    };
    struct Poll {
        Series series;
        std::string command;
        std::string arguments;
        std::string reply;
        Clock::duration period;
        std::uint64_t wanted = 0;
    };

    /// Calls `ask` if it is time. Otherwise it brings `next` forward.
    void when_due(Series& series, Clock::duration period, Clock::time_point& next, const std::function<void()>& ask);
    void call(Series& series, std::string_view command, const std::string& arguments,
              std::function<bool(const Reply&)> take);
    void ask_thumbnails();
    void ask_view();
    void ask_readings();
    bool take_pictures(const Reply& reply, const std::function<Picture*(const std::string&)>& find);

    Client& client_;
    std::uint64_t frame_ = 1;
    std::map<std::string, Picture> thumbnails_;
    std::string last_thumbnail_; ///< They take turns.
    std::size_t turn_left_ = 0;  ///< Those that have had none since something changed.
    Picture view_;
    std::string view_node_;
    std::string view_camera_;
    std::unordered_map<std::string, Reading> readings_;
    std::map<std::string, Poll, std::less<>> polls_;
    Series thumbnail_series_;
    Series view_series_;
    Series reading_series_;
    std::uint64_t pictures_taken_ = 0;
};

} // namespace ghost::editor
