#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// The bytes of a journal. docs/installations.md defines them, and every later release must read version 1.
namespace ghost::engine::journal {

class Encoder {
public:
    /// What a journal begins with. `base` is the text that its patches apply to.
    std::string begin(std::string_view show, std::string_view base);
    void add_patch(std::string& bytes, std::string_view patch) { add(bytes, "patch", patch); }

private:
    void add(std::string& bytes, std::string_view kind, std::string_view content);

    std::uint64_t checksum_ = 0; ///< Of the last record.
};

/// A journal as far as it is sound. It points into the bytes.
struct Contents {
    std::string_view show;
    std::string_view base;
    std::vector<std::string_view> patches;
    bool damaged = false; ///< Records follow the first bad one, so that it is not just a torn end.
};

/// Throws Error if the bytes are not a journal that this release reads.
Contents decode(std::string_view bytes);

} // namespace ghost::engine::journal
