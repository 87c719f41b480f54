#pragma once

#include <cstdint>
#include <string_view>

namespace ghost::gpu {

/// The name under which passes are timed or uploads counted. Making one looks the name up, so make it once, as a
/// static or when a node is made. Any thread may. Equal names give equal labels.
class Label {
public:
    explicit Label(std::string_view name) noexcept;

    /// Valid until the process ends.
    std::string_view name() const;
    /// Small and dense, from 0.
    std::uint32_t index() const { return index_; }
    bool operator==(const Label&) const = default;

private:
    std::uint32_t index_;
};

} // namespace ghost::gpu
