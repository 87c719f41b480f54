#include "output/projector.hpp"

#include "shaders/output_bake.hpp"
#include "shaders/output_warp.hpp"

#include <algorithm>
#include <utility>

namespace ghost::output {
namespace {

const gpu::Label bake_label("output.bake");
const gpu::Label warp_label("output.warp");

constexpr Size tile{passes::tile, passes::tile};
/// In steps of the output. Just under one, so that what half precision does to an exact value cannot speckle it.
constexpr float dither = 0.8F;

} // namespace

Projector::~Projector() {
    gpu_.destroy(map_);
    gpu_.destroy(picture_);
}

bool Projector::ready() const {
    const bool bakes = !calibration_ || gpu_.ready(gpu_.pipeline(shaders::output_bake));
    return gpu_.ready(gpu_.pipeline(shaders::output_warp)) && bakes;
}

void Projector::calibrate(std::shared_ptr<const Calibration> calibration) {
    baked_ = baked_ && calibration_->same_optics(*calibration);
    drawn_ = drawn_ && calibration_ && calibration_->output() == calibration->output();
    calibration_ = std::move(calibration);
}

void Projector::forget() { baked_ = drawn_ = false; }

void Projector::bake(Size size) {
    if (fit_image(gpu_, map_, {size, gpu::Format::rg32ui}) || !baked_) {
        baked_ = false;
        const gpu::Staged table = gpu_.stage<Point>(bake_label, calibration_->table().size());
        std::ranges::copy(calibration_->table(), table.values.begin());
        gpu::Pass pass = gpu_.pass(bake_label);
        pass.dispatch(gpu_.pipeline(shaders::output_bake), gpu::cover(size, tile),
                      passes::Bake{table.address, calibration_->optics(size), pass.write(map_)});
        baked_ = true;
    }
}

gpu::Image Projector::draw(const Feed& feed, double level, Size size) {
    if (!fit_image(gpu_, picture_, {size, gpu::Format::rgba8}) && shows(feed, level)) {
        return picture_;
    }
    drawn_ = false;
    const auto gain = static_cast<float>(std::max(level, 0.0));
    passes::Warp warp{.tone = {.gain = {gain, gain, gain}}, .slice = {0, 0, 1, 1}};
    if (calibration_) {
        bake(size);
        const Output& output = calibration_->output();
        const glm::vec2 box = calibration_->box(size);
        warp.tone = level < 0 ? warp.tone : calibration_->tone(level);
        warp.slice = {output.slice.x, output.slice.y, output.slice.z, output.slice.w};
        warp.box = {box.x, box.y};
        warp.mapped = 1;
        warp.dither = output.dither ? dither : 0;
        warp.number = feed.kind == passes::signal_card ? output.number : 0;
    }
    gpu::Pass pass = gpu_.pass(warp_label);
    warp.signal = feed.read(pass);
    warp.map = calibration_ ? pass.read(map_) : gpu::ReadImage{};
    warp.target = pass.write(picture_);
    pass.dispatch(gpu_.pipeline(shaders::output_warp), gpu::cover(size, tile), warp);
    feed_ = feed;
    level_ = level;
    drawn_ = true;
    return picture_;
}

} // namespace ghost::output
