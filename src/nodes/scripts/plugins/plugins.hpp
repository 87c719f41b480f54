#pragma once

#include "graph/registry.hpp"

#include <string>

/// Native nodes. They are named once, before the registry is first used. Only a process that runs such a node ever
/// opens its library: the others know it by the description that a process of its own has made.
namespace ghost::nodes::plugins {

/// The subcommand of the running program that calls `describe`.
constexpr const char* describing_command = "describe-plugin";

/// Takes on the libraries in these folders. Returns a message for each library or node that is left out. Throws Error
/// if a folder cannot be read.
std::vector<std::string> discover(std::span<const std::string> folders);

/// What was found, for an engine to `adopt`. Empty if nothing was.
std::string_view discovered();
void adopt(std::string_view packed);

/// Opens a library, prints what `discover` wants to know, and ends the process.
[[noreturn]] void describe(const std::string& file);

void add_plugins(graph::Registry& registry);

} // namespace ghost::nodes::plugins
