// Works out how large each stage is. Each follows at most one other, so this is a walk along chains.
#include "base/limits.hpp"
#include "image/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ghost::image {
namespace {

Wire followed_by(const Structure& structure) {
    return structure.sizing.like.value_or(structure.inputs.empty() ? Wire{} : structure.inputs.front());
}

double side(std::uint32_t followed, double factor, double pixels) {
    const double length = std::round(pixels > 0 ? pixels : followed * factor);
    return length >= 1 ? length : 1;
}

} // namespace

Stages::Progress& Stages::progress(Wire wire) {
    if (wire.index >= progress_.size()) {
        progress_.resize(wire.index + std::size_t{1});
    }
    return progress_[wire.index];
}

void Stages::set_extent(Wire wire, const Extent& followed, const Extent& show) {
    Record& record = (*this)[wire];
    const Sizing& sizing = record.structure.sizing;
    const double width = side(followed.size.width, sizing.factor.x, sizing.pixels.x * show.scale);
    const double height = side(followed.size.height, sizing.factor.y, sizing.pixels.y * show.scale);
    Extent extent = show;
    if (record.structure.kind == Kind::texture) {
        extent = {record.structure.texture_size};
    } else if (std::max(width, height) > limits::image_side) {
        leave_out(wire, fmt::format("an image of {:g}×{:g} pixels is over the limit of {} a side", width, height,
                                    limits::image_side));
    } else {
        extent = {{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)}, followed.scale};
    }
    if (std::exchange(record.extent, extent) != extent) {
        touch(wire);
    }
    progress(wire) = Progress::done;
}

void Stages::resolve_extent(Wire wire, const Extent& show) {
    walk_.clear();
    for (; pool.find(wire) != nullptr && progress(wire) == Progress::waiting;
         wire = followed_by((*this)[wire].structure)) {
        progress(wire) = Progress::walking;
        walk_.push_back(wire);
    }
    if (pool.find(wire) != nullptr && progress(wire) == Progress::walking) {
        // A ring of stages that follow each other. Its feedback follows the show, and the rest come after it.
        const auto ring = std::ranges::find(walk_, wire);
        const auto feedback = std::find_if(ring, walk_.end(), [&](Wire at) { return (*this)[at].writer != Wire{}; });
        std::rotate(ring, feedback == walk_.end() ? ring : feedback + 1, walk_.end());
        set_extent(walk_.back(), show, show);
        walk_.pop_back();
    }
    for (; !walk_.empty(); walk_.pop_back()) {
        const Record* followed = pool.find(followed_by((*this)[walk_.back()].structure));
        set_extent(walk_.back(), followed != nullptr ? followed->extent : show, show);
    }
}

void Stages::resolve(Size show, Size actual) {
    starved = false;
    pool.for_each([&](Wire wire, Record& record) {
        if (std::exchange(record.left_out, false)) {
            set_error(wire, "");
            touch(wire);
        }
        for (Wire& input : record.structure.inputs) {
            if (input && pool.find(input) == nullptr) {
                input = {};
                touch(wire);
            }
        }
    });
    progress_.clear();
    const Extent whole{actual, static_cast<double>(actual.height) / show.height};
    pool.for_each([&](Wire wire, Record&) { resolve_extent(wire, whole); });
}

} // namespace ghost::image
