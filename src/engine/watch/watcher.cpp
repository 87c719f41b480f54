#include "engine/watch/watcher.hpp"

#include "engine/host.hpp"
#include "engine/watch/pins.hpp"
#include "engine/watch/profiler.hpp"
#include "engine/watch/thumbnails.hpp"

namespace ghost::engine {

Watcher::Watcher(Host& host, Governor& governor)
    : host_(host), thumbnails_(std::make_unique<Thumbnails>(host)), profiler_(std::make_unique<Profiler>(host)) {
    governor.on_timed = [this](const guard::Hitch& figures) { profiler_->timed(figures.cpu_ms, figures.gpu_ms); };
}

Watcher::~Watcher() = default;

std::optional<Reply> Watcher::thumbnails(const Call& call) {
    pictures_.push_back(call);
    return std::nullopt;
}

std::optional<Reply> Watcher::pins(const Call& call) {
    pins_.push_back(call);
    return std::nullopt;
}

std::optional<Reply> Watcher::times(const Call& call) {
    profiler_->ask(call);
    return std::nullopt;
}

void Watcher::cancel(RequestId id) {
    const auto cancelled = [id](const Call& call) { return call.id() == id; };
    std::erase_if(pictures_, cancelled);
    std::erase_if(pins_, cancelled);
    profiler_->cancel(id);
}

void Watcher::before_draw() { thumbnails_->before_draw(pictures_.empty() ? nullptr : &pictures_.front()); }

void Watcher::serve(bool drew, bool playing) {
    const auto answered = [this](const Call& call, auto&& answer) {
        try {
            return answer();
        } catch (const gpu::DeviceLost&) {
            throw;
        } catch (const Error& error) {
            host_.reply(call.id(), {.error = error.what()});
            return true;
        }
    };
    profiler_->serve(drew, playing);
    for (const Call& call : pins_) {
        answered(call, [&] {
            host_.reply_later(call, read_pins(host_.engine().evaluator(), call));
            return true;
        });
    }
    pins_.clear();
    if (drew && !pictures_.empty() &&
        answered(pictures_.front(), [&] { return thumbnails_->serve(pictures_.front(), !playing); })) {
        pictures_.pop_front();
    }
}

} // namespace ghost::engine
