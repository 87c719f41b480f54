#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ghost::shader {

/// One of a user's text files.
struct File {
    std::string name; ///< What messages call it.
    std::string path; ///< Absolute.
    std::string text;
};

/// How a front end reaches the files beside a shader. Whatever it asks for is watched, and is part of the cache's key.
class Files {
public:
    virtual ~Files() = default;

    /// Nothing if there is no such file. Throws Error if there is one that cannot be read.
    virtual std::optional<std::string> read(const std::string& path) = 0;
    virtual bool exists(const std::string& path) = 0;
};

/// Whether the file's name ends in `extension`, which is in lower case and has its dot, in any case.
bool has_extension(const File& file, std::string_view extension);

/// The name and the path of what `relative` means in `file`.
File beside(const File& file, std::string_view relative);

} // namespace ghost::shader
