#pragma once

#include <cstdint>

namespace ghost::shader {

/// Drivers reserve far more address space than the sandbox's limit on memory allows. While this lives there is no such
/// limit, and afterwards it is higher by what they have kept.
class Headroom {
public:
    Headroom();
    ~Headroom();
    Headroom(const Headroom&) = delete;
    Headroom& operator=(const Headroom&) = delete;

private:
    std::uint64_t limit_;
    std::uint64_t used_;
};

} // namespace ghost::shader
