#pragma once

#include "base/error.hpp"
#include "base/size.hpp"
#include "show/node.hpp"
#include "show/problem.hpp"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ghost::show {

struct Contents;
struct AudioSettings;
struct ClockSettings;
struct ControlSettings;

struct Settings {
    Size size{1920, 1080};
    double fps = 60;
    double tempo = 120; ///< Beats a minute: "tempo" in "clock".
    std::string output; ///< A wire's source, or empty.
    std::uint32_t output_line = 0;
    std::string safe_image; ///< The path of what is shown when no engine will run, or empty.
    struct Guard {
        bool enabled = true;
        double budget_ms = 0;            ///< 0 for the length of a frame.
        std::vector<std::string> ladder; ///< Empty for the usual order.
        std::string preset;

        bool operator==(const Guard&) const = default;
    } guard;
    // Each is null if the show says nothing of it.
    std::shared_ptr<const ClockSettings> clock;
    std::shared_ptr<const ControlSettings> control;
    std::shared_ptr<const AudioSettings> audio;
};

/// Text that is no show, or no patch, to speak of.
class Unreadable : public Error {
public:
    explicit Unreadable(Problem problem)
        : Error(problem.text()), problem_(std::make_shared<const Problem>(std::move(problem))) {}

    const Problem& problem() const { return *problem_; }

private:
    std::shared_ptr<const Problem> problem_; ///< Shared, since copying an exception must not throw.
};

/// A show file. A copy is an independent snapshot, made in constant time, that another thread may use.
/// References to nodes, settings and problems last until the next patch.
class Document {
public:
    /// These throw Unreadable. Faults that leave the rest of the show playable go to `problems` instead.
    static Document read(const std::filesystem::path& file);
    static Document parse(std::string text, std::filesystem::path file);

    /// As the user gave it.
    const std::filesystem::path& file() const { return file_; }
    const Settings& settings() const;

    /// Nodes are numbered from 0, in the order of the file.
    std::size_t size() const;
    const Node& node(std::size_t index) const;
    std::optional<std::size_t> find(std::string_view name) const;

    /// Those of the settings, then those of each node in turn.
    std::span<const Problem> problems() const;

    /// What `save` writes: one node to a line.
    std::string text() const;
    void save(const std::filesystem::path& file) const;

    /// The library's own view (show/contents.hpp). The second form first stops sharing with snapshots.
    const Contents& contents() const { return *contents_; }
    Contents& own_contents();

private:
    Document(std::shared_ptr<Contents> contents, std::filesystem::path file);

    std::shared_ptr<Contents> contents_;
    std::filesystem::path file_;
};

} // namespace ghost::show
