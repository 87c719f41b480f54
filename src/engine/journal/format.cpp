#include "engine/journal/format.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>

namespace ghost::engine::journal {
namespace {

constexpr std::string_view magic = "ghostlight journal ";
constexpr std::string_view version = "1\n";

std::string heading(std::string_view kind, std::size_t length, std::uint64_t checksum) {
    return fmt::format("{} {} {:016x}\n", kind, length, checksum);
}

/// Takes a record off the front of `bytes`, if a sound one of this kind is there.
std::optional<std::string_view> take(std::string_view& bytes, std::string_view kind, std::uint64_t& checksum) {
    const std::size_t start = bytes.find('\n') + 1;
    std::size_t length = 0;
    if (start > kind.size() + 1) {
        std::from_chars(bytes.data() + kind.size() + 1, bytes.data() + start, length);
    }
    if (length >= bytes.size() - start) {
        return std::nullopt;
    }
    const std::string_view content = bytes.substr(start, length);
    const std::uint64_t next = hash(content, checksum);
    if (!bytes.starts_with(heading(kind, length, next)) || bytes[start + length] != '\n') {
        return std::nullopt;
    }
    checksum = next;
    bytes.remove_prefix(start + length + 1);
    return content;
}

} // namespace

std::string Encoder::begin(std::string_view show, std::string_view base) {
    std::string bytes = fmt::format("{}{}", magic, version);
    checksum_ = 0;
    add(bytes, "show", show);
    add(bytes, "base", base);
    return bytes;
}

void Encoder::add(std::string& bytes, std::string_view kind, std::string_view content) {
    checksum_ = hash(content, checksum_);
    bytes.append(heading(kind, content.size(), checksum_)).append(content) += '\n';
}

Contents decode(std::string_view bytes) {
    if (!bytes.starts_with(magic) || !bytes.contains('\n')) {
        fail("it is damaged from its first line");
    }
    bytes.remove_prefix(magic.size());
    if (!bytes.starts_with(version)) {
        fail("it needs a newer Ghostlight");
    }
    bytes.remove_prefix(version.size());
    std::uint64_t checksum = 0;
    Contents contents;
    contents.show = take(bytes, "show", checksum).value_or("");
    contents.base = take(bytes, "base", checksum).value_or("");
    while (const auto patch = take(bytes, "patch", checksum)) {
        contents.patches.push_back(*patch);
    }
    contents.damaged = bytes.contains("\npatch ");
    return contents;
}

} // namespace ghost::engine::journal
