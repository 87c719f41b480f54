#include "nodes/shaders/shaders.hpp"

#include "nodes/shaders/player.hpp"
#include "shader/run/trial.hpp"

#include <algorithm>
#include <utility>

namespace ghost::nodes {

Shaders::Shaders(gpu::Gpu& gpu, io::Assets& assets, shader::Compiler& compiler) : gpu_(gpu), files_(assets, compiler) {}

shader::Device Shaders::device() const {
    shader::Device device = shader::device_of(gpu_);
    device.trial = files_.live(); // Offline, there is no show to protect.
    return device;
}

std::shared_ptr<io::Assets::Entry> Shaders::open(std::string_view file) {
    return files_.open(file, file.substr(file.starts_with(folder) ? folder.size() : 0), device());
}

void Shaders::files_arrived() { std::ranges::for_each(players_, &Player::prepare); }

void Shaders::begin_frame(bool frame_runs, bool frame_is_exact) {
    runs_ = frame_runs;
    if (!std::exchange(exact_, frame_is_exact) && exact_) {
        std::ranges::for_each(players_, &Player::sharpen);
    }
    poll();
}

void Shaders::end_frame() {
    runs_ = false;
    if (restoring() && std::ranges::none_of(players_, &Player::loading)) {
        saved_.clear(); // Their nodes are gone.
    }
}

void Shaders::poll() {
    std::erase_if(unsettled_, [](Player* player) { return player->settle(); });
}

void Shaders::list_state(bool held, const Visit& visit) const {
    for (const Player* player : players_) {
        player->list_state(held, visit);
    }
}

void Shaders::restore(std::map<std::uint64_t, SavedState> saved) {
    saved_ = std::move(saved);
    std::ranges::for_each(players_, &Player::restore);
}

} // namespace ghost::nodes
