#pragma once

#include "engine/still.hpp"

#include <SDL3/SDL_surface.h>

#include <filesystem>
#include <memory>

/// What the keeper paints, on the CPU. Each covers the whole of `target`.
namespace ghost::keeper {

using Surface = std::shared_ptr<SDL_Surface>;

/// A PNG, over black. Throws Error.
Surface load_picture(const std::filesystem::path& file);

/// Between black bars, as an engine presents.
void paint_picture(SDL_Surface& target, const Surface& picture);
/// Black if there is none.
void paint_still(SDL_Surface& target, engine::Still still);
/// Says that GPU recovery failed, in white on red and as large as fits.
void paint_banner(SDL_Surface& target);

} // namespace ghost::keeper
