#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace ghost::engine {

/// The nodes that are in error, whatever the cause, and what has changed about that.
class ErrorList {
public:
    struct Entry {
        enum class Cause : std::uint8_t { document, running, quarantine };

        std::string node;
        Cause cause;
        std::string message;

        auto operator<=>(const Entry&) const = default;
    };

    struct News {
        std::vector<Entry> failed;
        std::vector<std::string> recovered;
    };

    News replace(std::set<Entry> entries);
    const std::set<Entry>& entries() const { return entries_; }

private:
    std::set<Entry> entries_;
};

} // namespace ghost::engine
