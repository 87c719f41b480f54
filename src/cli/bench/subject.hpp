#pragma once

#include "base/process.hpp"

#include <map>
#include <memory>

namespace ghost::cli::bench {

/// What a process and all those under it hold and have used.
struct Usage {
    std::map<int, double> cpu_seconds; ///< By process.
    double pss_mb = 0;                 ///< A shared page is divided among those who map it.
    double rss_mb = 0;                 ///< A shared page counts once for each.
    double threads = 0;
    double descriptors = 0;
};

/// Of the process with this id.
Usage usage_of(int root);

/// A program that is measured from outside, and talked to in lines.
class Subject {
public:
    explicit Subject(Launch launch);
    /// Closes its input, and gives it a moment to end.
    ~Subject();

    void write_line(std::string line) const;
    /// Throws Error if it ends first, or takes an hour.
    std::string read_line();
    Usage usage() const { return usage_of(process_->id()); }

private:
    std::string name_;
    Descriptor socket_; ///< Its input and output.
    std::unique_ptr<Process> process_;
    std::string unread_;
};

} // namespace ghost::cli::bench
