#include "keeper/painting.hpp"

#include "base/fit.hpp"
#include "io/picture_file.hpp"

#include <SDL3/SDL.h>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include <cstring>

namespace ghost::keeper {
namespace {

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

void paint_centered(SDL_Surface& target, Surface source, Size size, SDL_ScaleMode mode) {
    const auto width = static_cast<int>(size.width);
    const auto height = static_cast<int>(size.height);
    while (source->w > 2 * width && source->h > 2 * height) { // One bilinear step would leave pixels out.
        source = own(SDL_ScaleSurface(source.get(), source->w / 2, source->h / 2, SDL_SCALEMODE_LINEAR));
    }
    const SDL_Rect place{(target.w - width) / 2, (target.h - height) / 2, width, height};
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

Surface load_picture(const std::filesystem::path& file) {
    const io::Picture picture = io::read_picture(file);
    Surface surface = make_surface(picture.size);
    const std::span pixels(static_cast<std::uint32_t*>(surface->pixels), picture.size.area());
    const std::size_t stride = picture.depth / 2;
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        std::uint64_t word = 0;
        std::memcpy(&word, &picture.memory[index * stride], stride);
        glm::vec4 color =
            picture.depth == 16 ? glm::unpackUnorm4x16(word) : glm::unpackUnorm4x8(static_cast<std::uint32_t>(word));
        if (color.a < 1) {
            color = {glm::convertLinearToSRGB(glm::convertSRGBToLinear(glm::vec3(color)) * color.a, 2.4F), 1};
        }
        pixels[index] = glm::packUnorm4x8(color);
    }
    return surface;
}

void paint_picture(SDL_Surface& target, const Surface& picture) {
    fill(target, black);
    paint_centered(target, picture, fit_inside(size_of(*picture), size_of(target)), SDL_SCALEMODE_LINEAR);
}

void paint_still(SDL_Surface& target, engine::Still still) {
    fill(target, black);
    if (!still.rgba8.empty()) {
        const auto width = static_cast<int>(still.size.width);
        paint_centered(target,
                       own(SDL_CreateSurfaceFrom(width, static_cast<int>(still.size.height), opaque, still.rgba8.data(),
                                                 width * 4)),
                       fit_inside(still.picture, size_of(target)), SDL_SCALEMODE_LINEAR);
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
