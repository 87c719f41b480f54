#include "engine/board.hpp"

#include "base/posted.hpp"

#include <fmt/format.h>

namespace ghost::engine {

struct Board::Shared {
    Pulse pulse;
    Posted<Standing> standing;
};

void Standing::set_paused(bool pause) {
    if (std::exchange(paused, pause) && !pause) {
        due = Clock::now();
        timeline.interrupt();
    }
}

std::string Standing::json() const {
    return fmt::format(R"({{"frame":{},"paused":{}}})", timeline.frames_run(), paused);
}

Board::Board() {
    for (auto& part : parts_) {
        part = std::make_unique<SharedMemory>("ghostlight-board");
    }
    shared_ = &memory(Part::standing).as<Shared>();
}

Board::Board(int first_descriptor) {
    for (auto& part : parts_) {
        part = std::make_unique<SharedMemory>(Descriptor(first_descriptor++));
    }
    shared_ = &memory(Part::standing).as<Shared>();
}

std::vector<int> Board::descriptors() const {
    std::vector<int> numbers;
    numbers.reserve(parts_.size());
    for (const auto& part : parts_) {
        numbers.push_back(part->descriptor());
    }
    return numbers;
}

Pulse& Board::pulse() const { return shared_->pulse; }

void Board::post(const Standing& standing) { shared_->standing.post(standing); }

Standing Board::read() const { return shared_->standing.read(); }

} // namespace ghost::engine
