#include "keeper/painting.hpp"

#include "base/error.hpp"
#include "base/fit.hpp"

#include <SDL3/SDL.h>

#include <cmath>
#include <memory>

namespace ghost::keeper {
namespace {

using Surface = std::shared_ptr<SDL_Surface>;

constexpr SDL_PixelFormat opaque = SDL_PIXELFORMAT_RGBX32;
constexpr SDL_Color black{0, 0, 0, 255};
constexpr SDL_Color red{220, 0, 0, 255};

Surface own(SDL_Surface* surface) {
    if (surface == nullptr) {
        fail("cannot make a picture for the window: {}", SDL_GetError());
    }
    return {surface, SDL_DestroySurface};
}

Surface make_surface(Size size) {
    return own(SDL_CreateSurface(static_cast<int>(size.width), static_cast<int>(size.height), opaque));
}

Size size_of(const SDL_Surface& surface) {
    return {static_cast<std::uint32_t>(surface.w), static_cast<std::uint32_t>(surface.h)};
}

void fill(SDL_Surface& target, SDL_Color color) {
    SDL_FillSurfaceRect(&target, nullptr, SDL_MapSurfaceRGB(&target, color.r, color.g, color.b));
}

void paint_centered(SDL_Surface& target, Surface source, Size size, SDL_ScaleMode mode, double level = 1) {
    const auto width = static_cast<int>(size.width);
    const auto height = static_cast<int>(size.height);
    while (source->w > 2 * width && source->h > 2 * height) { // One bilinear step would leave pixels out.
        source = own(SDL_ScaleSurface(source.get(), source->w / 2, source->h / 2, SDL_SCALEMODE_LINEAR));
    }
    const SDL_Rect place{(target.w - width) / 2, (target.h - height) / 2, width, height};
    const auto gain = static_cast<std::uint8_t>(std::lround(level * 255));
    SDL_SetSurfaceColorMod(source.get(), gain, gain, gain);
    SDL_BlitSurfaceScaled(source.get(), nullptr, &target, &place, mode);
}

/// The lines in SDL's 8×8 font, centred, with a margin.
Surface set_lines(const std::vector<std::string>& lines) {
    constexpr std::size_t letter = SDL_DEBUG_TEXT_FONT_CHARACTER_SIZE;
    constexpr std::size_t margin = 4;
    const std::size_t width = (std::ranges::max(lines, {}, &std::string::size).size() * letter) + (2 * margin);
    Surface text = make_surface(
        {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>((lines.size() * (letter + margin)) + margin)});
    fill(*text, red);
    const std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> pen(SDL_CreateSoftwareRenderer(text.get()),
                                                                     SDL_DestroyRenderer);
    SDL_SetRenderDrawColor(pen.get(), 255, 255, 255, 255);
    for (std::size_t top = margin; const std::string& line : lines) {
        SDL_RenderDebugText(pen.get(), static_cast<float>(width - (line.size() * letter)) / 2, static_cast<float>(top),
                            line.c_str());
        top += letter + margin;
    }
    SDL_FlushRenderer(pen.get());
    return text;
}

} // namespace

void paint_picture(SDL_Surface& target, const output::Bitmap& picture, Size shape, double level) {
    fill(target, black);
    if (!picture.rgba8.empty()) {
        const auto width = static_cast<int>(picture.size.width);
        const Surface source = own(SDL_CreateSurfaceFrom(width, static_cast<int>(picture.size.height), opaque,
                                                         const_cast<std::byte*>(picture.rgba8.data()), width * 4));
        paint_centered(target, source, fit_inside(shape, size_of(target)), SDL_SCALEMODE_LINEAR, level);
    }
}

void paint_banner(SDL_Surface& target) {
    const auto scale = [&](const Surface& text) {
        return std::min(target.w / static_cast<double>(text->w), target.h / static_cast<double>(text->h));
    };
    const Surface text = std::ranges::max({set_lines({"GPU RECOVERY FAILED - RESTART NEEDED"}),
                                           set_lines({"GPU RECOVERY FAILED", "RESTART NEEDED"}),
                                           set_lines({"GPU", "RECOVERY", "FAILED", "RESTART", "NEEDED"})},
                                          {}, scale);
    fill(target, red);
    const Size size = size_of(*text);
    if (const auto times = static_cast<std::uint32_t>(scale(text)); times > 0) { // Whole, to keep the strokes even.
        paint_centered(target, text, {size.width * times, size.height * times}, SDL_SCALEMODE_NEAREST);
    } else {
        paint_centered(target, text, fit_inside(size, size_of(target)), SDL_SCALEMODE_LINEAR);
    }
}

} // namespace ghost::keeper
