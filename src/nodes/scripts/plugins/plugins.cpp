#include "nodes/scripts/plugins/plugins.hpp"

#include "base/error.hpp"
#include "base/jobs.hpp"
#include "base/process.hpp"
#include "graph/declarations.hpp"
#include "nodes/registry.hpp"
#include "nodes/scripts/plugins/call.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <expected>
#include <ranges>

namespace ghost::nodes::plugins {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds time_to_load(5);
/// The describing process's output starts with one of these.
constexpr std::string_view described = "+";
constexpr std::string_view refused = "-";

/// What the registry's types point into.
struct Known {
    std::string packed;
    std::vector<Description> descriptions;
    std::vector<std::unique_ptr<graph::DeclaredType>> types;
    std::vector<std::string> clashes;
};

Known& known() {
    static Known all;
    return all;
}

std::set<fs::path> libraries_in(std::span<const std::string> folders) {
    std::set<fs::path> libraries;
    for (const std::string& folder : folders) {
        std::error_code error;
        for (const fs::path& file : fs::directory_iterator(fs::canonical(folder, error), error)) {
            if (file.extension() == ".so" && !file.filename().native().starts_with('.')) {
                libraries.insert(file);
            }
        }
        if (error) {
            fail("cannot read the folder of plug-ins {}: {}", folder, error.message());
        }
    }
    return libraries;
}

/// The library's packed descriptions, or why there are none.
std::expected<std::string, std::string> examine(const fs::path& library) try {
    const Finished finished = run_process({{"/proc/self/exe", describing_command, library}}, time_to_load);
    if (finished.output.starts_with(described) && finished.exit.code == 0) {
        return finished.output.substr(described.size());
    }
    return std::unexpected(finished.output.starts_with(refused)
                               ? finished.output.substr(refused.size())
                               : fmt::format("the process that loaded it {}", finished.exit.describe()));
} catch (const Error&) {
    return std::unexpected(fmt::format("it did not load within {} s", time_to_load.count()));
}

} // namespace

std::vector<std::string> discover(std::span<const std::string> folders) {
    std::map<fs::path, std::expected<std::string, std::string>> results;
    Jobs jobs(16); // One that hangs holds no core.
    for (const fs::path& library : libraries_in(folders)) {
        jobs.add([library, &result = results[library]] { result = examine(library); });
    }
    jobs.wait();
    std::string packed;
    std::vector<std::string> problems;
    for (const auto& [library, result] : results) {
        packed += result.value_or("");
        if (!result) {
            problems.push_back(fmt::format("plug-in {} is left out: {}", library.string(), result.error()));
        }
    }
    adopt(packed);
    registry();
    problems.append_range(known().clashes);
    return problems;
}

std::string_view discovered() { return known().packed; }

void adopt(std::string_view packed) { known() = {std::string(packed), unpack(packed)}; }

void describe(const std::string& file) {
    const rlimit no_core{1, 1};
    setrlimit(RLIMIT_CORE, &no_core);
    FILE* output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO); // For whatever the library prints.
    try {
        fmt::print(output, "{}{}", described, pack(open_library(file)));
    } catch (const std::exception& error) {
        fmt::print(output, "{}{}", refused, error.what());
    }
    std::_Exit(std::fflush(output));
}

void add_plugins(graph::Registry& registry) {
    std::map<std::string_view, std::string_view> owners;
    for (const Description& description : known().descriptions) {
        if (registry.find(description.name) != nullptr) {
            const auto owner = owners.find(description.name);
            known().clashes.push_back(fmt::format(R"(plug-in {}: node "{}" is left out: {} has a node of that name)",
                                                  description.pins->file, description.name,
                                                  owner == owners.end() ? "Ghostlight" : owner->second));
            continue;
        }
        owners[description.name] = description.pins->file;
        const graph::NodeType base{.name = description.name,
                                   .doc = description.doc,
                                   .evaluate = [&description](graph::Context& context) { call(description, context); }};
        registry.add(*known().types.emplace_back(graph::make_type(base, description.pins)));
    }
}

} // namespace ghost::nodes::plugins
