#pragma once

#include "cli/bench/workload.hpp"

namespace ghost::cli::bench {

/// The show `base`, `crowd` or `city` in a form that other engines can read. Throws Error for a node it does not know.
///
/// It is a run of lists, each its length and then that many 32-bit words: floats, but for pixels and indices. Colours
/// are linear, and pixels are sRGB bytes from the top left.
///
///     width, height, fov, near, far, the numbers of pictures, of meshes and of batches
///     for each frame: the camera's position and target
///     the sun's direction and intensity
///     for each point light: position, colour, intensity, range
///     for each material: colour, roughness, metallic, its picture or 0
///     two lists a picture, the sky first: width and height; pixels
///     five lists a mesh: positions; normals; uvs; indices; for each level of detail: first index, count, error
///     three lists a batch, which is the objects of one mesh and material in one cell of the ground:
///         mesh, material, the centre and radius of its bounds, its largest scale
///         for each object: position, scale
///         if it moves, and so is one object: its position in each frame
std::string scene_file(const std::string& show, const Setup& setup);

} // namespace ghost::cli::bench
