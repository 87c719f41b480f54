#include "engine/engine.hpp"

#include "base/hash.hpp"
#include "control/service.hpp"
#include "engine/owners.hpp"
#include "graph/element.hpp"
#include "guard/trace.hpp"
#include "image/text/typesetter.hpp"
#include "io/audio/sounds.hpp"
#include "nodes/perform/perform.hpp"
#include "nodes/preload.hpp"
#include "nodes/shaders/shaders.hpp"
#include "physics/world.hpp"
#include "scene/world.hpp"
#include "show/audio_settings.hpp"
#include "video/media.hpp"

#include <algorithm>

namespace ghost::engine {

Engine::Engine(Options options, const std::function<void()>& wake)
    : options_(std::move(options)), assets_(wake), preloaded_(nodes::preload_pictures(assets_, options_.pictures)),
      gpu_(options_.gpu), images_(gpu_, compiler_, wake), services_{images_, assets_} {
    control_ = std::make_unique<control::Service>();
    services_.control = control_.get();
    services_.pins = &pin_requests_;
    shaders_ = std::make_unique<nodes::Shaders>(gpu_, assets_, compiler_);
    services_.shaders = shaders_.get();
    text_ = std::make_unique<image::text::Typesetter>();
    services_.text = text_.get();
    sounds_ = std::make_unique<audio::Sounds>(wake);
    services_.sounds = sounds_.get();
    media_ = std::make_unique<video::Media>(images_, assets_, *sounds_, wake);
    services_.media = media_.get();
    world_ = std::make_shared<scene::World>(gpu_, assets_, compiler_);
    services_.world = world_.get();
    physics_ = std::make_shared<physics::World>(*world_);
    services_.physics = physics_.get();
    images_.set_fusion(options_.fusion);
}

Engine::~Engine() {
    compiler_.stop();
    preloaded_.reset(); // While there is a device.
}

Program Engine::compile(const show::Settings& settings, graph::Netlist netlist) {
    nodes::perform::prepare(netlist);
    return {settings, std::make_unique<graph::Evaluator>(std::move(netlist), &services_)};
}

void Engine::swap(Program& program) {
    if (program_.evaluator) {
        program.evaluator->take_over(*program_.evaluator);
    }
    std::swap(program, program_);
    ++programs_;
    pin_requests_.new_program();
    media_->folder = shaders_->folder = evaluator().netlist().folder;
    set_settings(settings());
}

void Engine::set_settings(const show::Settings& settings) {
    program_.settings = settings;
    media_->fps = shaders_->fps = settings.fps;
    shaders_->budget_ms = settings.guard.budget_ms > 0 ? settings.guard.budget_ms : 1000 / settings.fps;
    images_.set_size(settings.size, options_.size.value_or(settings.size));
    const show::AudioSettings sound = settings.audio ? *settings.audio : show::AudioSettings();
    sounds_->set_output(sound.output, sound.latency_ms / 1000, sound.delay_ms / 1000);
}

bool Engine::run(const graph::Frame& frame, Patience patience) { return draw(&frame, patience); }

bool Engine::redraw(Patience patience) { return draw(nullptr, patience); }

bool Engine::draw(const graph::Frame* frame, Patience patience) {
    bool arrived = poll_files();
    shaders_->begin_frame(frame != nullptr, patience == Patience::exact);
    services_.exact = patience == Patience::exact;
    services_.hurried = patience == Patience::live && (frame != nullptr || services_.uploading);
    if (std::exchange(services_.uploading, false)) {
        evaluator().files_changed();
    }
    Clock::time_point mark = Clock::now();
    const auto lap = [&mark](Clock::duration& phase) {
        const Clock::time_point now = Clock::now();
        phase += now - std::exchange(mark, now);
    };
    const auto evaluate = [&] {
        evaluator().evaluate();
        services_.uploading |= physics_->settle(services_.hurried);
        services_.uploading |= world_->settle(services_.hurried);
    };
    guard::trace_phase(guard::Phase::graph);
    sounds_->begin(patience == Patience::exact);
    world_->begin(frame != nullptr);
    if (frame != nullptr) {
        evaluator().advance(*frame);
        control_->wake(evaluator());
    } else {
        evaluator().wake(nodes::perform::redraw_key);
    }
    collect_text(patience);
    physics_->begin(frame, evaluator());
    evaluate();
    lap(phases_.graph);
    for (int relinks = 0; patience == Patience::exact && await(arrived, relinks);) {
        lap(phases_.wait);
        evaluate();
        lap(phases_.graph);
    }
    evaluator().hold();
    preloaded_.reset();
    // Each submit sends a slice of what has arrived, through memory that is used again. Sending it all with the frame
    // would take staging memory as large as the files, which is slow to get.
    for (std::uint64_t sent = UINT64_MAX; patience == Patience::exact && arrived &&
                                          std::exchange(sent, gpu_.figures().submits) != gpu_.figures().submits;) {
        submit();
        mark = Clock::now();
    }

    guard::trace_phase(guard::Phase::record);
    media_->choose(patience == Patience::exact, frame != nullptr);
    physics_->record();
    world_->particles.simulate(frame != nullptr);
    images_.set_output(wire(evaluator().netlist().output), options_.alpha);
    if (on_evaluated) {
        on_evaluated();
    }
    images_.begin_frame(frame != nullptr);
    media_->upload();
    if (patience == Patience::exact && images_.building()) {
        lap(phases_.record);
        const gpu::Waiting marked = gpu_.waiting();
        images_.wait();
        lap(phases_.wait);
    }
    const bool changed = images_.draw();
    shaders_->end_frame();
    media_->capture(frame != nullptr ? frame->delta : 0, changed);
    mark += media_->waited;
    phases_.wait += std::exchange(media_->waited, {});
    lap(phases_.record);
    guard::trace_phase(guard::Phase::checkpoint);
    return changed;
}

void Engine::collect_text(Patience patience) {
    if (patience == Patience::exact && text_->busy()) {
        const gpu::Waiting marked = gpu_.waiting();
        text_->wait();
    }
    text_->collect();
    std::ranges::for_each(text_->collected(), [this](std::uint64_t node) { evaluator().wake(node); });
    text_->collected().clear();
}

bool Engine::await(bool& arrived, int& relinks) {
    constexpr int most_relinks = 100; // Only scripts that choose one another's files in a ring would go on for ever.
    if (media_->newly_heard()) {
        evaluator().files_changed();
        return true;
    }
    if (!assets_.pending() && !pin_requests_.waiting() && !sounds_->pending()) {
        return false;
    }
    const gpu::Waiting marked = gpu_.waiting();
    if (sounds_->pending()) {
        if (sounds_->settle()) {
            evaluator().files_changed();
        }
        return true;
    }
    if (!assets_.pending()) {
        return relinks++ < most_relinks && relink_();
    }
    assets_.wait();
    arrived |= poll_files();
    return true;
}

void Engine::submit() {
    const Clock::time_point start = Clock::now();
    try {
        gpu_.submit();
    } catch (const gpu::OutOfMemory& error) {
        images_.out_of_memory(error);
        world_->distrust();
        media_->distrust();
    }
    shaders_->poll();
    phases_.record += Clock::now() - start;
}

std::move_only_function<std::uint64_t()> Engine::state_hash() {
    gpu::Readback picture = gpu_.read_back(images_.picture());
    gpu_.submit();
    return [picture = std::move(picture), graph = evaluator().state_hash()] { return hash(picture.wait(), graph); };
}

bool Engine::poll_files() {
    const bool arrived = assets_.poll();
    if (arrived) {
        shaders_->files_arrived();
        evaluator().files_changed();
    }
    return arrived;
}

image::Wire Engine::wire(std::uint32_t value) const {
    const graph::View view = value == graph::none ? graph::View{} : evaluator().read(value);
    return view.count == 0 ? image::Wire{} : graph::load<image::Wire>(view.words);
}

std::vector<NodeError> Engine::errors() {
    const graph::Netlist& netlist = evaluator().netlist();
    std::vector<NodeError> errors;
    evaluator().for_each_failure([&](std::uint32_t entry, std::string_view message) {
        errors.emplace_back(std::string(netlist.path(entry)), std::string(message));
    });
    const auto add = [&](std::uint64_t key, std::string message) {
        if (const auto node = std::ranges::find(netlist.nodes, key, &graph::Netlist::Node::key);
            node != netlist.nodes.end()) {
            errors.emplace_back(std::string(netlist.path(node->entry)), std::move(message));
        }
    };
    sounds_->for_each_problem(add);
    media_->for_each_problem(add);
    for (const auto& [key, message] : world_->problems.all()) {
        add(key, message);
    }
    const std::vector<Owned> owners = images_.errors().empty() ? std::vector<Owned>() : find_owners(evaluator());
    for (const image::StageError& error : images_.errors()) {
        if (const Owned* owned = find_owner(owners, error.stage.index)) {
            errors.emplace_back(std::string(netlist.path(owned->node->entry)), error.message);
        }
    }
    return errors;
}

std::uint64_t Engine::errors_version() {
    std::uint64_t version = evaluator().failures_version() + sounds_->problems_version() + world_->problems.version();
    version += media_->problems_version();
    for (const image::StageError& error : images_.errors()) {
        version = hash(error.message, version + error.stage.index);
    }
    return version;
}

} // namespace ghost::engine
