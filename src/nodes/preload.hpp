#pragma once

#include <memory>
#include <string>
#include <vector>

namespace ghost::graph {
struct Netlist;
} // namespace ghost::graph

namespace ghost::io {
class Assets;
} // namespace ghost::io

/// Making a device takes long enough to decode a show's pictures in.
namespace ghost::nodes {

/// The files that image.file nodes name by literals.
std::vector<std::string> named_pictures(const graph::Netlist& netlist);

/// Starts loading them, and holds them for as long as the result lives.
std::shared_ptr<void> preload_pictures(io::Assets& assets, const std::vector<std::string>& files);

} // namespace ghost::nodes
