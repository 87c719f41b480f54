#include "video/clip.hpp"

#include "base/disk_cache.hpp"
#include "base/hash.hpp"
#include "video/helper/helper.hpp"
#include "video/sequence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::video {
namespace {

namespace fs = std::filesystem;

std::uint64_t version_of(const fs::path& file) {
    if (std::error_code error; !fs::is_regular_file(file, error)) {
        fail("cannot read {}: {}", file.string(), error ? error.message() : "it is not a regular file");
    }
    return hash(fmt::format("{} {} {}", fs::file_size(file), fs::last_write_time(file).time_since_epoch().count(),
                            fs::absolute(file).string()));
}

Clip probe_sequence(const fs::path& pattern) {
    Clip clip{.path = pattern, .files = Sequence(pattern).files, .facts = {.shortest = 1, .independent = true}};
    if (clip.files.empty()) {
        fail("cannot read {}: no file has such a name", pattern.string());
    }
    clip.times.assign_range(std::views::iota(0U, clip.files.size() + 1));
    for (const std::string& file : clip.files) {
        clip.facts.version = hash(file, clip.facts.version + version_of(file));
    }
    return clip;
}

} // namespace

std::size_t Clip::key_of(std::uint32_t frame) const {
    return std::max<std::ptrdiff_t>(std::ranges::upper_bound(keys, stamps[frame], {}, &Key::stamp) - keys.begin(), 1) -
           1;
}

Clip probe(const fs::path& file) {
    if (Sequence::is_pattern(file)) {
        return probe_sequence(file);
    }
    // Listing the frames may take reading the whole file, which a restarted engine must not wait for.
    constexpr auto worth_keeping = std::chrono::milliseconds(50);
    const std::uint64_t version = version_of(file);
    static DiskCache cache("video", version_of(Helper::program(file.native())), std::size_t{256} << 20);
    std::optional<std::string> bytes = cache.find(std::to_string(version));
    if (!bytes) {
        const Clock::time_point start = Clock::now();
        Helper helper(Job::probe, file.native(), file.native());
        bytes = helper.await(std::chrono::minutes(30));
        if (Clock::now() - start > worth_keeping && version_of(file) == version) {
            cache.store(std::to_string(version), *bytes);
        }
    }
    auto clip = unpack<Clip>(*bytes);
    clip.path = file;
    clip.facts.version = version;
    return clip;
}

} // namespace ghost::video
