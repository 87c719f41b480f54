// Lists a file's frames, so that every later seek and loop is exact.
#include "video/helper/program/demuxer.hpp"
#include "video/helper/program/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::video {
namespace {

struct Entry {
    std::int64_t pts;
    std::int64_t dts;
    std::int64_t duration;
    std::int64_t byte;
    bool key;
    bool hidden; ///< An edit list leaves it out, though it may have to be decoded.
};

struct Listing {
    std::vector<Entry> entries;
    bool cut = false;
};

bool is_mov(const AVFormatContext& input) { return std::string_view(input.iformat->name).starts_with("mov,"); }

bool has_whole_frames(const AVStream& stream) {
    const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codecpar->codec_id);
    return is_hap(stream) ||
           (codec != nullptr && ((codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0 || codec->id == AV_CODEC_ID_PNG));
}

/// A QuickTime file's index has every packet, but only the times at which they are decoded.
Listing list_index(AVFormatContext& input, AVStream& stream) {
    Listing listing;
    const std::int64_t bytes = avio_size(input.pb);
    for (int at = 0; const AVIndexEntry* entry = avformat_index_get_entry(&stream, at); ++at) {
        if (entry->pos + entry->size > bytes) {
            listing.cut = true;
            break;
        }
        if (entry->size > 0) {
            listing.entries.push_back(
                {entry->timestamp, entry->timestamp, 0, entry->pos, true, (entry->flags & AVINDEX_DISCARD_FRAME) != 0});
        }
    }
    if (!listing.cut && !listing.entries.empty()) {
        listing.entries.back().duration = stream.duration - (listing.entries.back().pts - listing.entries.front().pts);
    }
    return listing;
}

Listing list_packets(AVFormatContext& input, const AVStream& stream) {
    Listing listing;
    double end = 0; // Of any stream.
    for (const Packet packet(av_packet_alloc()); av_read_frame(&input, packet.get()) >= 0;
         av_packet_unref(packet.get())) {
        const double tick = av_q2d(input.streams[packet->stream_index]->time_base);
        end = std::max(end, (static_cast<double>(packet->pts) + static_cast<double>(packet->duration)) * tick);
        if (packet->stream_index == stream.index && packet->size > 0) {
            listing.cut = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
            listing.entries.push_back({packet->pts, packet->dts, packet->duration, packet->pos,
                                       (packet->flags & AV_PKT_FLAG_KEY) != 0,
                                       (packet->flags & AV_PKT_FLAG_DISCARD) != 0});
        }
    }
    if (listing.cut) {
        listing.entries.pop_back();
    }
    if (is_described(input) && !is_mov(input) && input.duration_estimation_method == AVFMT_DURATION_FROM_STREAM) {
        const double frame = stream.avg_frame_rate.num > 0 ? 1 / av_q2d(stream.avg_frame_rate) : 1;
        listing.cut |= end + std::max(0.1, 1.5 * frame) < static_cast<double>(input.duration) / AV_TIME_BASE;
    }
    return listing;
}

/// Returns when each frame starts, and then when the last ends, in the stream's ticks.
std::vector<double> number_frames(Clip& clip, std::span<const Entry> entries, bool seeks_by_pts) {
    clip.facts.counted = std::ranges::contains(entries, AV_NOPTS_VALUE, &Entry::pts);
    std::vector<std::pair<std::int64_t, const Entry*>> frames;
    for (std::int64_t count = 0; const Entry& entry : entries) {
        const std::int64_t stamp = clip.facts.counted ? count++ : entry.pts;
        // Without a time, a key is found again by its place, which it must not share with the packet before.
        const bool findable = !clip.facts.counted || (&entry != entries.data() && entry.byte > (&entry - 1)->byte);
        if (entry.key && (clip.keys.empty() || (stamp > clip.keys.back().stamp && findable))) {
            clip.keys.push_back({stamp, seeks_by_pts ? entry.pts : entry.dts, entry.byte});
        }
        if (!entry.hidden && !clip.keys.empty() && stamp >= clip.keys.front().stamp) {
            frames.emplace_back(stamp, &entry);
        }
    }
    if (frames.empty()) {
        fail("it holds no whole frame");
    }
    std::ranges::sort(frames);
    frames.erase(std::ranges::unique(frames, {}, [](const auto& frame) { return frame.first; }).begin(), frames.end());
    std::vector<double> ticks;
    double next = 0;
    for (const auto& [stamp, entry] : frames) {
        const std::int64_t time = clip.facts.counted ? entry->dts : stamp;
        const double gap = ticks.empty() ? 1 : static_cast<double>(time) - ticks.back();
        const bool known = time != AV_NOPTS_VALUE && gap > 0;
        clip.stamps.push_back(stamp);
        ticks.push_back(known ? static_cast<double>(time) : next);
        next = ticks.back() + (entry->duration > 0 ? static_cast<double>(entry->duration) : (known ? gap : 1));
    }
    ticks.push_back(next);
    return ticks;
}

void set_times(Clip& clip, std::span<const double> ticks, const AVStream& stream) {
    const double tick = av_q2d(stream.time_base);
    clip.facts.origin = ticks.front() * tick;
    for (const double each : ticks) {
        clip.times.push_back((each - ticks.front()) * tick);
    }
    // Containers round times, as to milliseconds, which would make a frame late and a loop drift.
    const auto starts = std::views::iota(0U, clip.frames());
    bool even = false;
    for (const AVRational rate : {stream.r_frame_rate, stream.avg_frame_rate}) {
        const double period = rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : 0;
        const double slack = std::min(tick, period / 4);
        const auto fits = [&](std::uint32_t frame) { return std::abs(clip.times[frame] - (frame * period)) <= slack; };
        if (!even && period > 0 && std::ranges::all_of(starts, fits)) {
            even = true;
            const bool lingers = clip.times.back() > (clip.frames() + 0.5) * period; // As a GIF's last frame may.
            for (std::uint32_t frame = 0; frame < clip.frames() + (lingers ? 0 : 1); ++frame) {
                clip.times[frame] = frame * period;
            }
        }
    }
    clip.facts.shortest = INFINITY;
    for (const std::uint32_t frame : starts) {
        clip.facts.shortest = std::min(clip.facts.shortest, clip.times[frame + 1] - clip.times[frame]);
        clip.times[frame] -= even || frame == 0 ? 0 : std::min(tick, 1e-3) / 2;
    }
    if (const bool sane = clip.facts.shortest > 0 && clip.times.back() < 1e9; !sane) {
        fail("the times of its frames make no sense");
    }
    // One frame that is all but skipped must not make the look ahead crawl.
    clip.facts.shortest = std::max(clip.facts.shortest, clip.times.back() / clip.frames() / 4);
}

} // namespace

void serve_probe(Client& client, std::string_view request) {
    const Input input = open_file(std::string(request));
    if (!is_mov(*input)) {
        avformat_find_stream_info(input.get(), nullptr);
    }
    AVStream& stream = video_of(*input);
    const AVCodecParameters& video = *stream.codecpar;
    if (!is_hap(stream) && avcodec_find_decoder(video.codec_id) == nullptr) {
        fail("FFmpeg cannot decode its kind of video ({})", avcodec_get_name(video.codec_id));
    }
    Clip clip{.facts = {.pixels = static_cast<std::uint64_t>(video.width) * video.height,
                        .stream = stream.index,
                        .independent = has_whole_frames(stream)}};
    if (const int sound = av_find_best_stream(input.get(), AVMEDIA_TYPE_AUDIO, -1, stream.index, nullptr, 0);
        sound >= 0) {
        clip.facts.sound_rate = std::clamp(input->streams[sound]->codecpar->sample_rate, 8000, 192'000);
        clip.facts.sound_channels = input->streams[sound]->codecpar->ch_layout.nb_channels == 1 ? 1 : 2;
    }
    fill_in_times(*input, stream);
    Listing listing;
    if (is_mov(*input)) {
        keep_only(*input, stream);
        listing = list_index(*input, stream);
    }
    if (!is_mov(*input) || !clip.facts.independent) {
        const bool cut = listing.cut;
        listing = list_packets(*input, stream);
        listing.cut |= cut;
    }
    // Each frame of these is drawn over the last, whatever its packet says.
    const bool piles_up = video.codec_id == AV_CODEC_ID_GIF || video.codec_id == AV_CODEC_ID_APNG;
    const bool unmarked = std::ranges::none_of(listing.entries, &Entry::key);
    for (Entry& entry : listing.entries) {
        entry.key = clip.facts.independent || (piles_up || unmarked ? &entry == listing.entries.data() : entry.key);
    }
    set_times(clip, number_frames(clip, listing.entries, is_described(*input)), stream);
    if (listing.cut) {
        clip.fault = fmt::format("{} is cut short, after {:.3f} s", request, clip.times.back());
    }
    client.reply(pack(clip));
}

} // namespace ghost::video
