#pragma once

#include "io/assets.hpp"
#include "nodes/drawing/picture_hold.hpp"
#include "nodes/follower.hpp"
#include "nodes/shaders/compiled.hpp"
#include "shader/run/runner.hpp"

namespace ghost::nodes {

/// One version of a shader, as one node runs it.
struct Version {
    Version(std::shared_ptr<const Compiled> from, shader::Workshop& workshop, const shader::RunnerOptions& options);

    /// Asks for the pictures that it imports. Returns whether all have arrived or failed.
    bool hold_pictures(Services& services);

    std::shared_ptr<const Compiled> compiled;
    graph::SealedDeclaration pins;
    shader::Runner runner;
    std::vector<PictureHold> pictures;
};

/// Takes one node from each version of its file to the next. The old one plays until the new one has its pipelines, its
/// pictures and its pins.
class Versions {
public:
    Versions(shader::Workshop& workshop, shader::RunnerOptions options, bool compute)
        : workshop_(workshop), options_(std::move(options)), compute_(compute) {}

    /// Null for no file.
    void choose(std::shared_ptr<io::Assets::Entry> file);
    /// Starts the pipelines of the file's newest version, if it has not.
    void prepare();
    /// The version to play, or null. If `patient`, it waits for pipelines.
    const std::shared_ptr<Version>& follow(const graph::Context& context, bool patient);

    /// Whether there may be a version on its way.
    bool loading() const;
    /// Why the file's newest version does not play, or nothing.
    std::string_view error() const;
    const shader::RunnerOptions& options() const { return options_; }

private:
    bool next_is_ready(Services& services, bool patient);
    /// Runs a step that a bad shader can make fail.
    void attempt(const auto& step);

    shader::Workshop& workshop_;
    shader::RunnerOptions options_;
    bool compute_;
    std::shared_ptr<io::Assets::Entry> file_;
    std::shared_ptr<void> tried_; ///< The content that `next_` was made from.
    std::string failure_;         ///< Why that came to nothing.
    std::shared_ptr<Version> next_;
    std::shared_ptr<Version> latest_; ///< That is ready.
    Follower<Version> follower_;
    bool playing_ = false;
};

} // namespace ghost::nodes
