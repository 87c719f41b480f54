#pragma once

#include "base/descriptor.hpp"

#include <filesystem>
#include <vector>

/// How the programs of one user find the shows that are playing. Each keeper listens on a socket in the state folder,
/// and takes `call` and `cancel` messages there (engine/message.hpp).
namespace ghost::engine {

struct RunningShow {
    int process_id = 0;
    std::filesystem::path file; ///< Its real path.
};

/// By process id. What a killed keeper has left is cleared away.
std::vector<RunningShow> running_shows();

/// A socket for a Channel, or none if no show with that process id listens.
Descriptor connect_to_show(int process_id);

/// This process's place among them, for as long as it lives.
class Listing {
public:
    /// Throws Error.
    Listing();
    ~Listing();
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;

    /// The show is listed from the first call on.
    void set_file(const std::filesystem::path& file) const;
    /// Readable when someone waits to be accepted.
    int descriptor() const { return socket_.get(); }
    /// None if nobody waits, or if it is another user.
    Descriptor accept() const;

private:
    Descriptor folder_;
    Descriptor socket_;
};

} // namespace ghost::engine
