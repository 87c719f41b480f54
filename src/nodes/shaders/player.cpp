#include "nodes/shaders/player.hpp"

#include "control/service.hpp"
#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "image/fade/fade.hpp"
#include "nodes/services.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ghost::nodes {
namespace {

using shader::Texture;

constexpr double fade_notice = 10; ///< Seconds.

shader::RunnerOptions runner_options(const graph::Context& context, DataTextures& textures) {
    return {.label = gpu::Label(context.type->name),
            .data = [&textures, &desk = context.services->control->desk()](const Texture& texture) {
                return textures.find(texture.source == Texture::Source::input ? texture.unwired : texture.source, desk);
            }};
}

/// A count that a float holds exactly, keeps its parity, and never comes back to the start, where shaders set up.
double frame_number(std::uint64_t frames) {
    constexpr std::uint64_t half = 1U << 23;
    return static_cast<double>(frames < half ? frames : half + (frames % half));
}

shader::Feed feed_of(const image::Picture& picture, image::Wire wire) {
    return wire ? shader::Feed{picture.image, picture.version, picture.data} : shader::Feed{};
}

} // namespace

Player::Player(const graph::Context& context, bool compute)
    : services_(*context.services), shaders_(*services_.shaders), key_(context.key),
      versions_(shaders_.workshop_, runner_options(context, shaders_.textures_), compute),
      stage_(services_.images, context.moving) {
    shaders_.players_.insert(this);
}

Player::~Player() {
    shaders_.players_.erase(this);
    if (unsettled_) {
        std::erase(shaders_.unsettled_, this);
    }
}

image::Wire Player::describe(const graph::Context& context, std::string_view file, const Settings& settings,
                             bool reset) {
    if (file != file_) {
        versions_.choose(file.empty() ? nullptr : shaders_.open(file));
        file_ = file;
    }
    const std::shared_ptr<Version>& version = versions_.follow(context, shaders_.patient());
    bool changed = std::exchange(playing_, version != nullptr) != playing_;
    if (version) {
        changed |= version != version_ || std::exchange(settings_, settings) != settings;
        settings_ = settings;
        switch_to(version);
        changed |= arguments_.gather(context, *version->compiled,
                                     {shaders_.fps, settings.wrap, settings.fade, !shaders_.exact_});
        changed |= gather_wires();
        if (version->pins->timed && std::fmod(context.frame->seconds, settings.wrap) > settings.wrap - fade_notice) {
            image::can_fade(shaders_.gpu_); // So that the fade's first frame does not wait for its pipeline.
        }
        if (version->compiled->has_state && !context.held) {
            changed = true;
            if (reset) {
                restart();
            }
        }
    }
    if (changed) {
        describe_stage();
    }
    complain();
    return stage_.wire();
}

void Player::switch_to(const std::shared_ptr<Version>& version) {
    if (version == version_) {
        return;
    }
    const std::shared_ptr<Version> old = std::exchange(version_, version);
    outgoing_ = nullptr;
    if (!old) {
        restore();
    } else {
        version->runner.take_over(old->runner);
        if (!version->compiled->can_continue(*old->compiled)) {
            restart(); // Or what is new would never be set up.
        }
    }
    if (version->pins->timed) {
        stage_.expect_motion();
    }
}

void Player::restart() {
    version_->runner.reset();
    outgoing_ = nullptr;
    frames_ = 0;
}

bool Player::gather_wires() {
    const auto is_color = [&](image::Wire wire) { return wire && !services_.images.is_data(wire); };
    const auto first = std::ranges::find_if(arguments_.wires, is_color);
    const image::Wire like = first == arguments_.wires.end() ? image::Wire{} : *first;
    bool changed = std::exchange(like_, like) != like;
    version_->hold_pictures(services_);
    wires_.resize(arguments_.wires.size() + version_->pictures.size());
    auto next = std::ranges::copy(arguments_.wires, wires_.begin()).out;
    for (const PictureHold& picture : version_->pictures) {
        changed |= std::exchange(*next++, picture.wire()) != picture.wire();
    }
    return changed;
}

void Player::describe_stage() {
    if (!playing_) {
        stage_.show({});
        return;
    }
    stage_.paint(
        *this, wires_, {.like = like_, .pixels = settings_.size},
        {.data = settings_.data, .always = version_->compiled->has_state && !settings_.rests, .reads_data = true});
}

void Player::complain() {
    std::string_view message = versions_.error();
    if (playing_) {
        for (const PictureHold& picture : version_->pictures) {
            message = message.empty() ? picture.error() : message;
        }
        message = message.empty() ? version_->runner.trouble() : message;
    }
    stage_.complain(message);
}

bool Player::ready(gpu::Gpu& /*gpu*/) { return version_->runner.ready(); }

void Player::paint(gpu::Gpu& gpu, std::span<const image::Picture> inputs, const image::Picture& target) {
    const Compiled& compiled = *version_->compiled;
    std::size_t next = 0;
    for (const auto& [value, input] : std::views::zip(arguments_.values, compiled.effect->inputs)) {
        if (input.kind == shader::Input::Kind::image) {
            value.picture = feed_of(inputs[next], wires_[next]);
            ++next;
        }
    }
    for (pictures_.clear(); next < inputs.size(); ++next) {
        pictures_.push_back(feed_of(inputs[next], wires_[next]));
    }
    shader::Job job{.inputs = arguments_.values,
                    .pictures = pictures_,
                    .moment = arguments_.moment,
                    .elements = settings_.elements,
                    .advance = shaders_.runs_ || owes_step_,
                    .exact = shaders_.exact_,
                    .budget_ms = shaders_.budget_ms,
                    .data = target.data};
    if (compiled.has_state) {
        job.moment.frame = frame_number(job.advance || frames_ == 0 ? frames_ : frames_ - 1);
    }
    if (!std::exchange(unsettled_, true)) {
        shaders_.unsettled_.push_back(this);
    }
    if (arguments_.fading) {
        paint_fade(gpu, job, *arguments_.fading, target.image);
    } else {
        outgoing_ = nullptr;
        version_->runner.paint(job, target.image);
    }
    frames_ += job.advance ? 1 : 0;
    owes_step_ = false;
}

void Player::paint_fade(gpu::Gpu& gpu, shader::Job job, const shader::Moment& fading, gpu::Image target) {
    if (!outgoing_) {
        outgoing_ =
            std::make_unique<shader::Runner>(shaders_.workshop_, version_->compiled->effect, versions_.options());
        outgoing_->copy_state(version_->runner);
    }
    const gpu::Image to = gpu.transient_image(gpu.spec(target));
    const gpu::Image from = gpu.transient_image(gpu.spec(target));
    version_->runner.paint(job, to);
    const double frame = job.moment.frame;
    job.moment = fading;
    job.moment.frame = version_->compiled->has_state ? frame : job.moment.frame;
    outgoing_->paint(job, from);
    image::fade(gpu, from, to, arguments_.progress, target);
}

void Player::prepare() try { versions_.prepare(); } catch (const Error&) {
    return; // The device is in trouble, and the node tries again when it runs.
}

void Player::sharpen() {
    if (playing_ && version_->runner.scale() < 1) {
        describe_stage();
    }
}

bool Player::settle() {
    if (outgoing_) {
        outgoing_->poll();
    }
    if (version_->runner.poll()) {
        describe_stage();
    }
    complain();
    unsettled_ = version_->runner.unsettled();
    return !unsettled_;
}

void Player::list_state(bool held, const Shaders::Visit& visit) const {
    if (version_ && version_->compiled->has_state && frames_ > 0) {
        version_->runner.list_state(held,
                                    [this, &visit](const shader::StatePiece& piece) { visit(key_, frames_, piece); });
    }
}

void Player::restore() {
    if (!version_) {
        return;
    }
    restart();
    if (const auto saved = shaders_.saved_.find(key_); saved != shaders_.saved_.end()) {
        for (const SavedState::Piece& piece : saved->second.pieces) {
            version_->runner.restore(piece.part, piece.spec, piece.bytes, saved->second.same_frame);
        }
        frames_ = saved->second.frames - (saved->second.held ? 0 : 1);
        owes_step_ = !saved->second.held || !saved->second.same_frame;
        shaders_.saved_.erase(saved);
    }
}

} // namespace ghost::nodes
