#include "gpu/label.hpp"

#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>

namespace ghost::gpu {
namespace {

struct Names {
    std::mutex mutex;
    std::deque<std::string> by_index; ///< A deque never moves its strings.
    std::unordered_map<std::string_view, std::uint32_t> indices;
};

Names& names() {
    static Names all;
    return all;
}

} // namespace

Label::Label(std::string_view name) noexcept {
    Names& all = names();
    const std::scoped_lock lock(all.mutex);
    if (const auto known = all.indices.find(name); known != all.indices.end()) {
        index_ = known->second;
    } else {
        index_ = static_cast<std::uint32_t>(all.by_index.size());
        all.indices.emplace(all.by_index.emplace_back(name), index_);
    }
}

std::string_view Label::name() const {
    const std::scoped_lock lock(names().mutex);
    return names().by_index[index_];
}

} // namespace ghost::gpu
