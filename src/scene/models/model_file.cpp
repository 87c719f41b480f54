#include "scene/models/model_file.hpp"

#include "base/disk_cache.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/process.hpp"
#include "scene/limits.hpp"

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <utility>

namespace ghost::scene {
namespace {

namespace fs = std::filesystem;

/// Of the files' bytes. One that cannot be read counts as empty, and the program says what is wrong with it.
std::uint64_t hash_of(std::span<const std::string> files) {
    std::uint64_t sum = 0;
    for (const std::string& file : files) {
        try {
            sum = hash(read_file(file, limits::model_file_bytes), sum);
        } catch (const Error&) {
            ++sum;
        }
    }
    return sum;
}

ModelReply decode(std::string_view bytes) {
    ModelReply reply;
    take(bytes, reply);
    return reply;
}

} // namespace

glm::mat4 ModelFile::fitting() const {
    const glm::vec3 sides = high - low;
    const float longest = std::max({sides.x, sides.y, sides.z, 1e-18F});
    return glm::translate(glm::scale(glm::mat4(1), glm::vec3(1 / longest)), -0.5F * (low + high));
}

ModelReply read_model(const fs::path& file, Reading reading) try {
    const fs::path program = program_file().parent_path().parent_path() / "bin" / "ghostlight-models";
    if (!fs::exists(program)) {
        fail("cannot read {}: this package of Ghostlight has no model import", file.string());
    }
    static DiskCache cache("models", hash(read_file(program, limits::model_file_bytes)), std::size_t{2} << 30);
    const std::string mode = std::to_string(std::to_underlying(reading));
    const std::string request =
        fmt::format("{} {} {}", mode, hash(read_file(file, limits::model_file_bytes)), file.string());
    // An entry starts with the hash of the further files, and is good while they are as they were.
    if (const std::optional<std::string> known = cache.find(request)) {
        std::string_view bytes = *known;
        std::uint64_t stored = 0;
        take(bytes, stored);
        if (ModelReply reply = decode(bytes); hash_of(reply.needs) == stored) {
            return reply;
        }
    }
    const auto start = fs::file_time_type::clock::now();
    const Finished finished =
        run_process({.arguments = {program, mode, file}}, std::chrono::seconds(limits::model_seconds));
    if (finished.exit.code != 0) {
        fail("cannot read {}: it is damaged, and the importer {}", file.string(), finished.exit.describe());
    }
    ModelReply reply = decode(finished.output);
    std::string entry;
    append(entry, hash_of(reply.needs));
    const auto was_saved = [&](const fs::path& each) { return fs::exists(each) && fs::last_write_time(each) >= start; };
    if (reply.error.empty() && reply.model.complaint.empty() && !was_saved(file) &&
        std::ranges::none_of(reply.needs, was_saved)) {
        cache.store(request, entry + finished.output);
    }
    return reply;
} catch (const std::exception& error) {
    return {.error = error.what()};
}

} // namespace ghost::scene
