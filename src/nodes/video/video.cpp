#include "nodes/video/video.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "graph/declare.hpp"
#include "nodes/services.hpp"
#include "video/player.hpp"
#include "video/receiver.hpp"
#include "video/recorder.hpp"

namespace ghost::nodes {
namespace {

using namespace graph;
using video::Mode;

enum class Sync : std::uint8_t { show, free };
constexpr auto sync_names = std::to_array<std::string_view>({"show", "free"});
constexpr auto mode_names = std::to_array<std::string_view>({"loop", "once", "bounce"});

double tame(double number, double most = 1e9) { return std::isnan(number) ? 0 : std::clamp(number, -most, most); }

template <typename Part>
Part& part_of(const Context& context) {
    return context.local<Part>(*context.services->media, context.key);
}

NodeType file_node() {
    return node("video.file", "A video file, a GIF or a sequence of pictures, at its own size.",
                {pin::file("file").doc("For a sequence, with %d or %04d in place of the number"),
                 pin::number("speed", 1).range(-4, 4).doc("Below 0 it plays backwards"),
                 pin::choice("mode", mode_names), pin::boolean("play", true).doc("Without it the picture stands"),
                 pin::trigger("restart").doc("Starts it now, in place of `at`"),
                 pin::number("start").doc("Seconds into the file at which a pass starts"),
                 pin::number("end").doc("And at which it ends; 0 for the file's end"),
                 pin::number("beats").range(0, 32).doc("If above 0, a pass is stretched to so many beats"),
                 pin::choice("sync", sync_names)
                     .doc("With show it follows the position, and so timecode. With free it keeps its own time"),
                 pin::number("at").doc("The show's position at which it starts, or with `beats` the beat"),
                 pin::boolean("scrub").doc("Shows `position` instead of playing"),
                 pin::number("position").doc("Seconds into the file"),
                 pin::number("fps").range(0, 120).doc("Of a sequence; 0 for the show's")},
                {pin::image("out"), pin::sound("sound"), pin::number("position").doc("Seconds into the file"),
                 pin::number("length").doc("Seconds, of the whole file"),
                 pin::number("progress").doc("From 0 at `start` to 1 at `end`"), pin::boolean("playing"),
                 pin::trigger("ended").doc("At the end of each pass"),
                 pin::integer("late").doc("How many frames have shown an older picture than was due")},
                [](Context& context, video::Playhead& playhead, const Frame& frame, Text file, double speed, Mode mode,
                   bool play, bool restart, double start, double end, double beats, Sync sync, double at, bool scrub,
                   double position, double fps) {
                    auto& player = part_of<video::Player>(context);
                    std::optional<video::Reel> reel;
                    if (const video::Clip* clip = player.load(file)) {
                        reel.emplace(*clip, tame(start), tame(end),
                                     fps > 0 ? std::clamp(fps, 1e-6, 1000.0) : context.services->media->fps, mode);
                    }
                    // A deck runs no frame of a clip that it has not yet launched.
                    player.parked = !playhead.started() && (player.parked || !play);
                    restart |= player.parked && play && frame.index > 0;
                    const video::Controls controls{.file = hash(file),
                                                   .speed = tame(speed, 1000),
                                                   .beats = beats > 0 ? std::clamp(beats, 1e-3, 1e9) : 0,
                                                   .at = tame(at),
                                                   .scrub = scrub ? std::optional(tame(position)) : std::nullopt,
                                                   .play = play,
                                                   .restart = restart,
                                                   .free = sync == Sync::free};
                    const video::Moment moment = playhead.advance(frame, controls, reel ? &*reel : nullptr);
                    player.seek(reel, moment, frame.seconds);
                    const double place = reel ? reel->place(moment.phase) : 0;
                    return std::tuple(player.picture(), player.sound(), place, reel ? reel->length() : 0,
                                      reel ? (place - reel->start()) / reel->span() : 0,
                                      reel && moment.speed != 0 && moment.delay == 0, moment.ended,
                                      Integer{player.late()});
                });
}

constexpr Pin connected_pin = pin::boolean("connected").doc("Whether pictures are coming");

NodeType camera_node() {
    return node("video.camera", "The latest picture from a camera or a capture card.",
                {pin::string("device").doc("Part of its name, a path such as /dev/video2, or empty for the first"),
                 pin::integer("width").limit(0, limits::image_side).doc("To ask it for; 0 leaves it as it is set"),
                 pin::integer("height").limit(0, limits::image_side), pin::number("fps").range(0, 120)},
                {pin::image("out"), connected_pin},
                [](Context& context, Text device, Integer width, Integer height, double fps) {
                    const auto side = [](Integer pixels) {
                        return static_cast<std::uint32_t>(std::clamp<Integer>(pixels, 0, limits::image_side));
                    };
                    auto& receiver = part_of<video::Receiver>(context);
                    receiver.tune(device.empty() ? video::any_camera : device, true, {side(width), side(height)},
                                  tame(fps, 1000));
                    return std::tuple(receiver.picture(), receiver.connected());
                })
        .every_frame();
}

NodeType stream_node() {
    return node("video.stream", "The latest picture from a network stream.",
                {pin::string("url").doc("rtsp, rtmp, http, https, udp, rtp or tcp")},
                {pin::image("out"), connected_pin},
                [](Context& context, Text url) {
                    auto& receiver = part_of<video::Receiver>(context);
                    receiver.tune(url, false);
                    return std::tuple(receiver.picture(), receiver.connected());
                })
        .every_frame();
}

NodeType record_node() {
    return node("video.record", "Records the playing show to a file, or streams it.",
                {pin::string("file").doc("An .mp4, .mkv, .ts or ProRes .mov. No file is ever replaced"),
                 pin::string("url").doc("In place of a file: rtmp, rtmps, rtsp, udp, rtp or tcp"),
                 pin::boolean("record", true), pin::sound("sound").doc("In place of all that the show plays"),
                 pin::number("megabits").range(0, 100).doc("A second, for H.264; 0 chooses by the size")},
                {pin::boolean("recording"), pin::number("seconds"),
                 pin::integer("dropped").doc("Pictures that were left out, because the encoder was behind")},
                [](Context& context, Text file, Text url, bool record, audio::Wire sound, double megabits) {
                    auto& recorder = part_of<video::Recorder>(context);
                    const bool both = !file.empty() && !url.empty();
                    recorder.aim(record && !both ? (url.empty() ? file : url) : "", !url.empty(), tame(megabits, 1000),
                                 sound);
                    if (both) {
                        fail("it takes a file or a url; for both, use two nodes");
                    }
                    return std::tuple(recorder.is_recording(), recorder.seconds(), Integer{recorder.dropped()});
                })
        .every_frame();
}

} // namespace

void add_video(Registry& registry) {
    for (const auto make : {file_node, camera_node, stream_node, record_node}) {
        registry.add(make());
    }
}

} // namespace ghost::nodes
