#pragma once

#include "image/wire.hpp"

#include <memory>
#include <string_view>

namespace ghost::nodes {

struct Services;

/// A node's hold on a picture file. All holds on one file share its pixels and its stage.
class PictureHold {
public:
    PictureHold();
    ~PictureHold();

    /// Call it each time that the node runs. While the file is loading or is broken, the one before stays.
    void request(Services& services, std::string_view path);

    /// Null if there is no picture yet.
    image::Wire wire() const { return wire_; }
    std::string_view error() const;

private:
    struct Tickets;
    std::unique_ptr<Tickets> tickets_;
    image::Wire wire_;
};

} // namespace ghost::nodes
