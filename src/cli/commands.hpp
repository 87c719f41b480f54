#pragma once

#include "base/error.hpp"
#include "base/size.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// The subcommands. Each returns its exit code, or throws: Misuse for code 2, anything else for 1.
namespace ghost::cli {

class Misuse : public Error {
public:
    using Error::Error;
};

/// What the command line says. Each subcommand reads the members that it has options for.
struct Arguments {
    std::string show;
    std::string name;        ///< A node type, a benchmark or a folder.
    std::string second_file; ///< A patch, or the show to compare with.
    std::optional<std::string> type_glob, name_glob, feeds, fed_by, file_used, pointer;
    std::string gpu;
    std::string out;
    std::string report;
    std::string emit;
    std::string pictures;
    std::string screenshot;
    std::string venue;
    std::optional<std::string> output; ///< One of the venue's.
    std::string recording;
    std::string mcp; ///< "stdio", a port, or empty for none.
    std::vector<std::string> scenarios;
    std::vector<std::string> plugin_folders;
    std::string junit;
    std::optional<unsigned> jobs;
    bool update = false;
    std::optional<Size> size;
    std::optional<std::int64_t> frames;
    std::optional<std::uint32_t> count;
    std::uint32_t window = 0;
    double start = 0;
    bool alpha = false;
    bool dry_run = false;
    bool fullscreen = false;
    bool inputs_only = false;
    bool json = false;
    bool markdown = false;
    bool offscreen = false;
    bool paused = false;
    bool peers = false;
    bool recover = false;
    bool skip_computed = false;
};

int play(const Arguments& arguments);
/// Becomes the editor, which is a program of its own.
int edit(const Arguments& arguments);
/// What a keeper starts.
int be_engine(const Arguments& arguments);
int render(const Arguments& arguments);
int validate(const Arguments& arguments);
int inspect(const Arguments& arguments);
int query(const Arguments& arguments);
int patch(const Arguments& arguments);
int diff(const Arguments& arguments);
int pack(const Arguments& arguments);
int list_nodes(const Arguments& arguments);
int list_devices(const Arguments& arguments);
int list_displays(const Arguments& arguments);
int new_show(const Arguments& arguments);
int run_scenarios(const Arguments& arguments);
int run_benchmarks(const Arguments& arguments);

} // namespace ghost::cli
