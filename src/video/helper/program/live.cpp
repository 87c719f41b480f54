// Delivers each picture of a camera or a stream when it is due.
#include "base/jobs.hpp"
#include "video/helper/program/camera.hpp"
#include "video/helper/program/decoder.hpp"
#include "video/helper/program/demuxer.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <thread>

namespace ghost::video {
namespace {

using namespace std::chrono_literals;

/// A playlist opens further addresses, which would not inherit the checking of certificates.
int open_checked(AVFormatContext* input, AVIOContext** io, const char* url, int flags, AVDictionary** given) {
    static const auto plain_open = Input(avformat_alloc_context())->io_open;
    Options checks{};
    set_network_options(checks);
    if (given != nullptr) {
        av_dict_copy(given, *checks.get(), 0);
    }
    return plain_open(input, io, url, flags, given != nullptr ? given : checks.get());
}

Input open_stream(const std::string& url) {
    if (!url.contains("://") || url.starts_with("file:")) {
        fail("it is not a network address, such as rtsp://host/path");
    }
    Options options{{"analyzeduration", "500000"}, {"fpsprobesize", "0"}, {"overrun_nonfatal", "1"}};
    set_network_options(options);
    if (url.starts_with("rtsp") || url.starts_with("udp") || url.starts_with("rtp")) { // For RTMP it means to listen.
        options.set("timeout", "5000000");
    }
    options.set("rtsp_flags", "prefer_tcp");
    AVFormatContext* input = avformat_alloc_context();
    input->io_open = open_checked;
    const int result = avformat_open_input(&input, url.c_str(), nullptr, options.get());
    const bool secure = url.contains("s://") && result == AVERROR(EIO);
    check(result, secure ? "cannot open it, or its certificate is not trusted" : "cannot open it");
    avformat_find_stream_info(input, nullptr);
    return Input(input);
}

/// Evens out packets that come in bursts.
class Pace {
public:
    /// A live sender's clock may be faster than ours, so it is followed a little fast, and no delay builds up.
    explicit Pace(bool endless) : hurry_(endless ? 0.98 : 1) {}

    void await(double seconds) {
        const double gap = seconds - std::exchange(last_, seconds);
        due_ = std::max(due_ + from_seconds(gap > 0 && gap < 5 ? gap * hurry_ : 0), Clock::now() - 20ms);
        std::this_thread::sleep_until(due_);
    }

private:
    double hurry_;
    double last_ = NAN;
    Clock::time_point due_;
};

class Server {
public:
    explicit Server(Client& client) : client_(client), slots_(client) {}

    [[noreturn]] void run(const Origin& origin) {
        std::thread([this] { take_orders(); }).detach();
        const Input input = origin.camera ? open_camera(origin) : open_stream(origin.name);
        const AVStream& stream = video_of(*input);
        keep_only(*input, stream);
        Decoder decoder(stream, slots_, static_cast<int>(std::min(core_count(), 4U)), origin.camera);
        Pace pace(input->duration <= 0);
        std::deque<Packet> waiting;
        for (std::size_t bytes = 0;;) {
            Packet packet(av_packet_alloc());
            check(av_read_frame(input.get(), packet.get()), "it has stopped");
            if (packet->stream_index != stream.index) {
                continue;
            }
            if (!origin.camera && packet->dts != AV_NOPTS_VALUE) {
                pace.await(static_cast<double>(packet->dts) * av_q2d(stream.time_base));
            }
            // While nobody is watching it keeps only what it would take to catch up.
            if ((packet->flags & AV_PKT_FLAG_KEY) != 0 || bytes > most_waiting_bytes) {
                waiting.clear();
            }
            bytes = (waiting.empty() ? 0 : bytes) + packet->size;
            waiting.push_back(std::move(packet));
            if (!rests_ || count_ == 0) {
                decode(decoder, stream, waiting);
            }
        }
    }

private:
    static constexpr std::size_t most_waiting_bytes = std::size_t{64} << 20;
    static constexpr std::size_t most_out = 8;

    void decode(Decoder& decoder, const AVStream& stream, std::deque<Packet>& packets) {
        std::shared_ptr<AVFrame> latest;
        for (bool damaged = false; !packets.empty();
             packets.pop_front()) { // Networks lose packets, and that is no error.
            decoder.send(packets.front().get());
            while (std::shared_ptr<AVFrame> frame = decoder.receive(damaged)) {
                latest = std::move(frame);
            }
        }
        const std::scoped_lock lock(mutex_);
        if (latest && out_.size() < most_out) {
            const Decoded& decoded = out_[count_] = decoder.share(latest, stream);
            client_.reply(pack(Delivery{count_++, decoded.slot->extent(), decoded.layout}));
        }
    }

    void take_orders() {
        while (const auto message = client_.receive()) {
            const auto order = unpack<Order>(*message);
            const std::scoped_lock lock(mutex_);
            rests_ = order.rests;
            for (const std::uint32_t frame : order.done) {
                out_.erase(frame);
            }
        }
    }

    Client& client_;
    Slots slots_;
    std::uint32_t count_ = 0;
    std::atomic<bool> rests_ = false;
    std::mutex mutex_;
    std::map<std::uint32_t, Decoded> out_;
};

} // namespace

void serve_live(Client& client, std::string_view request) {
    static Server server(client); // Its thread outlives a failure.
    server.run(unpack<Origin>(request));
}

} // namespace ghost::video
