#pragma once

#include "shader/protocol.hpp"

namespace ghost::shader {

/// Reads the files of one load, and remembers what each was. The sandbox reads none itself, so they are known even if
/// it crashes.
class Readings {
public:
    static constexpr std::size_t most_file_bytes = std::size_t{64} << 20;

    /// The shader's own file, unless its text is `known`. Throws Error if it cannot be read.
    std::string read_first(const std::string& path, const std::optional<std::string>& known);
    protocol::Found look(const protocol::Look& look);

    /// Whether the files of an earlier load of the same first file are as they were. If so, they count as read.
    bool confirm(const std::vector<protocol::Reading>& earlier);

    const std::vector<protocol::Reading>& all() const { return all_; }

private:
    std::vector<protocol::Reading> all_;
};

} // namespace ghost::shader
