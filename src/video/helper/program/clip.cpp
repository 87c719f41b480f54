// Decodes the frames that are ordered, and holds each until it is done with.
#include "video/helper/program/readers.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

namespace ghost::video {
namespace {

class Server {
public:
    Server(Client& client, Clip clip) : client_(client), clip_(std::move(clip)), slots_(client) {}

    [[noreturn]] void run() {
        while (const auto message = client_.receive()) {
            take(unpack<Order>(*message));
        }
        std::_Exit(0);
    }

private:
    void take(const Order& order) {
        std::unique_lock lock(mutex_);
        for (const std::uint32_t frame : order.done) {
            out_.erase(frame);
        }
        queue_.clear();
        for (const std::uint32_t frame : order.frames) {
            if (frame < clip_.frames() && !out_.contains(frame)) {
                queue_.push_back(frame);
            }
        }
        rests_ = order.rests;
        for (; workers_ < std::min<std::size_t>(reader_count(clip_), queue_.size()); ++workers_) {
            std::thread([this] { work(); }).detach();
        }
        if (rests_ && workers_ == 0) {
            slots_.trim();
        }
        lock.unlock();
        changed_.notify_all();
    }

    void work() {
        Reader reader;
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, [this] { return !queue_.empty() || rests_; }), !queue_.empty()) {
            const std::uint32_t frame = queue_.front();
            queue_.pop_front();
            out_.try_emplace(frame);
            lock.unlock();
            Delivery delivery{frame};
            Decoded decoded = decode(reader, delivery);
            lock.lock();
            out_[frame] = std::move(decoded);
            lock.unlock();
            client_.reply(pack(delivery));
            lock.lock();
        }
        reader = nullptr;
        if (--workers_ == 0) {
            slots_.trim();
            malloc_trim(0);
        }
    }

    Decoded decode(Reader& reader, Delivery& delivery) {
        const auto blame = [&](std::string_view fault) {
            const std::string& file = clip_.files.empty() ? clip_.path : clip_.files[delivery.frame];
            delivery.fault = fault.starts_with(file) ? fault : fmt::format("{}: {}", file, fault);
            delivery.fault += clip_.files.empty() ? fmt::format(" at {:.3f} s", clip_.times[delivery.frame]) : "";
        };
        try {
            if (!reader) {
                reader = make_reader(clip_, slots_);
            }
            Decoded decoded = reader(delivery.frame);
            delivery.slot = decoded.slot->extent();
            delivery.layout = decoded.layout;
            if (decoded.damaged) {
                blame("it is damaged");
            }
            return decoded;
        } catch (const std::exception& error) {
            reader = nullptr;
            blame(error.what());
            return {};
        }
    }

    Client& client_;
    const Clip clip_;
    Slots slots_;
    std::mutex mutex_; ///< Guards the rest.
    std::condition_variable changed_;
    std::deque<std::uint32_t> queue_;
    std::map<std::uint32_t, Decoded> out_; ///< Being decoded, or delivered.
    std::size_t workers_ = 0;
    bool rests_ = false;
};

} // namespace

void serve_clip(Client& client, std::string_view request) { Server(client, unpack<Clip>(request)).run(); }

} // namespace ghost::video
