#include "cli/scenario/pictures.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "cli/scenario/values.hpp"
#include "io/png.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace ghost::cli::scenario {
namespace {

namespace fs = std::filesystem;

std::string subject_of(const Step& step) { return step.subject.empty() ? "the output" : to_text(step.subject); }

/// From 0 to 255, whatever the file's depth.
int channel(const io::Picture& picture, std::size_t index) {
    if (picture.depth == 8) {
        return std::to_integer<int>(picture.memory[index]);
    }
    std::uint16_t wide = 0;
    std::memcpy(&wide, &picture.memory[index * 2], sizeof wide);
    return (wide + 128) / 257;
}

Json color(const io::Picture& picture, std::size_t pixel, bool alpha) {
    Json channels = Json::array();
    for (std::size_t index = 0; index < (alpha ? 4U : 3U); ++index) {
        channels.push_back(channel(picture, (pixel * 4) + index));
    }
    return channels;
}

void write_picture(const fs::path& file, std::string_view png) {
    fs::create_directories(fs::absolute(file).parent_path());
    write_file(file, png, Durability::crash);
}

struct Mismatch {
    Failure failure;
    std::string difference; ///< A PNG, if the two could be laid on each other.
};

std::optional<Mismatch> find_mismatch(const Step& step, const std::string& png) {
    const std::string what = fmt::format("{} against {}", subject_of(step), step.reference.string());
    io::Picture expected;
    try {
        std::string file = read_file(step.reference, limits::picture_file_bytes);
        if (file == png) {
            return std::nullopt;
        }
        expected = io::decode_png(std::move(file), step.reference.native());
    } catch (const Error& error) {
        return Mismatch{{fmt::format("{}; --update writes it", error.what())}};
    }
    const io::Picture actual = io::decode_png(png, "the screenshot");
    const Size size = actual.size;
    if (expected.size != size) {
        return Mismatch{{what, fmt::format("{}x{} pixels", expected.size.width, expected.size.height),
                         fmt::format("{}x{}", size.width, size.height)}};
    }
    // Red where they differ, brighter for more, over a dim copy of the reference.
    std::vector<std::uint8_t> difference(size.area() * 4);
    std::size_t beyond = 0;
    std::size_t worst_pixel = 0;
    int worst = 0;
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
        int gap = 0;
        for (std::size_t at = pixel * 4; at < (pixel + 1) * 4; ++at) {
            gap = std::max(gap, std::abs(channel(expected, at) - channel(actual, at)));
        }
        const bool differs = gap > step.tolerance;
        beyond += differs ? 1 : 0;
        worst_pixel = gap > worst ? pixel : worst_pixel;
        worst = std::max(worst, gap);
        std::fill_n(&difference[pixel * 4], 3, differs ? 0 : channel(expected, (pixel * 4) + 1) / 4);
        difference[pixel * 4] |= static_cast<std::uint8_t>(differs ? 128 + (gap / 2) : 0);
    }
    const auto allowed = static_cast<std::size_t>(step.outliers * static_cast<double>(size.area()));
    if (beyond <= allowed) {
        return std::nullopt;
    }
    return Mismatch{
        {what, fmt::format("at most {} pixels off by more than {}", allowed, step.tolerance),
         fmt::format("{} of {}; the worst, at ({}, {}), is {} instead of {}", beyond, size.area(),
                     worst_pixel % size.width, worst_pixel / size.width, to_text(color(actual, worst_pixel, true)),
                     to_text(color(expected, worst_pixel, true)))},
        io::encode_png(std::as_bytes(std::span(difference)), size, false)};
}

} // namespace

std::optional<Failure> compare_pixel(const Step& step, const io::Picture& picture) {
    const std::string what = fmt::format("pixel ({}, {}) of {}", step.x, step.y, subject_of(step));
    if (step.x >= picture.size.width || step.y >= picture.size.height) {
        return Failure{fmt::format("{} is outside its {}x{}", what, picture.size.width, picture.size.height)};
    }
    const std::size_t pixel = (std::size_t{step.y} * picture.size.width) + step.x;
    return compare_elements(step, Json::array({color(picture, pixel, step.alpha)}), what);
}

std::optional<Failure> References::compare(const Step& step, const std::string& png, Outcome& outcome) {
    std::unique_lock<std::mutex> turn;
    bool rewrite = false;
    if (update_) {
        Use& use = [&]() -> Use& {
            const std::scoped_lock lock(mutex_);
            return uses_[real_path(step.reference)];
        }();
        turn = std::unique_lock(use.mutex);
        rewrite = std::exchange(use.first, false);
    }
    std::optional<Mismatch> mismatch = find_mismatch(step, png);
    if (!mismatch) {
        return std::nullopt;
    }
    if (rewrite) {
        write_picture(step.reference, png);
        outcome.updated.push_back(step.reference);
        return std::nullopt;
    }
    // Scenarios in different folders may have one name.
    const std::string stem = fmt::format("{}-{:08x}", outcome.file.stem().stem().string(),
                                         hash(real_path(outcome.file).native()) & UINT32_MAX);
    const auto keep = [&](std::string_view kind, std::string_view picture) {
        const fs::path file = failures_ / fmt::format("{}.{}.png", stem, kind);
        try {
            write_picture(file, picture);
            mismatch->failure.pictures.push_back(file);
        } catch (const std::runtime_error& error) {
            mismatch->failure.message += fmt::format(" ({})", error.what());
        }
    };
    keep("actual", png);
    if (!mismatch->difference.empty()) {
        keep("difference", mismatch->difference);
    }
    return std::move(mismatch->failure);
}

} // namespace ghost::cli::scenario
