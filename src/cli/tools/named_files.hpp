#pragma once

#include "cli/tools/wiring.hpp"
#include "graph/outline.hpp"

#include <deque>

namespace ghost::cli::tools {

/// One input of one item of an outline, or with no source, one of the show's settings.
struct Spot {
    std::uint32_t item;
    const graph::Outline::Source* source;
    std::string_view setting; ///< Its JSON Pointer.

    /// At the line where the input is written.
    show::Problem problem(const graph::Outline& outline, std::string message,
                          show::Problem::Kind kind = show::Problem::Kind::file_error) const;
};

/// A file that another file names, as a shader does a picture.
struct Need {
    std::filesystem::path path; ///< From the folder of the file that names it.
    std::uint32_t file;
};

/// A string in a show that is used as a path. A subpatch's strings come once for each copy of it.
struct Mention {
    Spot spot;
    const std::string_view* text;     ///< In its document, so the address tells one string from another.
    const graph::Outline::Unit* base; ///< The file that the path is relative to.
    std::uint32_t file;
    std::vector<Need> needs;
    std::string error; ///< What is wrong inside the file, if it is one that declares pins.
};

struct NamedFile {
    std::filesystem::path path; ///< Absolute, and otherwise as it was first written.
    std::filesystem::path real;
    std::string fault; ///< Why it cannot be read. Empty if it can.
    std::uintmax_t bytes = 0;
    bool sequence = false; ///< It is only a pattern for the names of the files that its mentions need.
};

/// Every file that a show needs, with those of its subpatches. All the tools learn of files here.
struct NamedFiles {
    std::vector<NamedFile> files; ///< Each once, however it is spelled.
    std::vector<Mention> mentions;
    std::vector<Spot> computed;            ///< File inputs whose paths are not known until the show runs.
    std::deque<std::string_view> settings; ///< The texts of their mentions.
    std::vector<Edge> carried;             ///< The wires between items along which paths travel.
};

/// Reads those that declare pins.
NamedFiles find_files(const graph::Outline& outline, graph::Declarations& declarations);

/// The strings that reach an input as text and not as a path, and so must keep their spelling.
std::set<const std::string_view*> find_texts(const graph::Outline& outline);

/// An error for each string that names a file that cannot be read, or is broken. The first few suggest the nearest
/// name.
std::vector<show::Problem> unreadable_files(const graph::Outline& outline, const NamedFiles& named);

} // namespace ghost::cli::tools
