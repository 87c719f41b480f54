#pragma once

#include "output/bitmap.hpp"

#include <SDL3/SDL_surface.h>

/// What the keeper paints, on the CPU. Each covers the whole of `target`.
namespace ghost::keeper {

/// Stretched to a shape and between black bars, as an engine presents. Black if it is empty.
void paint_picture(SDL_Surface& target, const output::Bitmap& picture, Size shape, double level);
/// Says that GPU recovery failed, in white on red and as large as fits.
void paint_banner(SDL_Surface& target);

} // namespace ghost::keeper
