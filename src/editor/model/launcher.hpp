#pragma once

#include "base/descriptor.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace ghost::editor {

/// A host that the editor has started. It is in a session of its own, and outlives the editor.
class StartedShow {
public:
    /// `options` follow the file on `ghostlight play`'s command line. Throws Error.
    StartedShow(const std::filesystem::path& file, const std::vector<std::string>& options);

    int process_id() const { return process_id_; }
    /// None while it is starting. Throws Error, with what it said, if it has ended.
    Descriptor connect() const;

private:
    std::filesystem::path log_;
    int process_id_ = 0;
};

/// Collects the hosts that were started and have ended.
void reap_shows();

/// Where new shows and copies of examples go.
std::filesystem::path shows_folder();
/// These return the show's file, in a new folder there. They throw Error.
std::filesystem::path make_starter_show();
std::filesystem::path make_empty_show();
std::filesystem::path copy_example(const std::filesystem::path& example);

/// The installation's share/ghostlight.
std::filesystem::path share_folder();

} // namespace ghost::editor
