#include "shader/run/headroom.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

namespace ghost::shader {
namespace {

std::uint64_t address_space() {
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

/// Returns the limit that it replaces.
rlim_t set_limit(rlim_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    const rlim_t old = std::exchange(limit.rlim_cur, std::min(bytes, limit.rlim_max));
    setrlimit(RLIMIT_AS, &limit);
    return old;
}

} // namespace

Headroom::Headroom() : limit_(set_limit(RLIM_INFINITY)), used_(address_space()) {}

Headroom::~Headroom() {
    if (limit_ != RLIM_INFINITY) {
        set_limit(limit_ + address_space() - used_);
    }
}

} // namespace ghost::shader
