#pragma once

#include "io/assets.hpp"

namespace ghost::scene {

enum class Reading : std::uint8_t;

/// Loads model files as assets whose content is a Model, several at once, on threads that hold up no other file.
class Models {
public:
    explicit Models(io::Assets& assets) : assets_(assets) {}

    std::shared_ptr<io::Assets::Entry> open(std::string_view file, Reading reading);

private:
    io::Assets& assets_;
    std::array<char, 3> kinds_{}; ///< An address for each way of reading.
    Jobs jobs_;
};

} // namespace ghost::scene
