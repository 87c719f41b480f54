#include "scene/table.hpp"

#include "base/parallel.hpp"
#include "shaders/scene_scatter.hpp"

namespace ghost::scene {
namespace {

const gpu::Label label("scene.upload");

} // namespace

void Mirror::send(std::span<const std::byte> bytes, std::uint32_t record_bytes, bool whole) {
    if (storage_.fit(bytes.size()) || whole) {
        changed_.clear();
        changed_.add(0, static_cast<std::uint32_t>(bytes.size() / record_bytes));
    }
    if (changed_.empty()) {
        return;
    }
    const Ranges ranges = changed_.stage(gpu_, kind_, record_bytes / 4);
    const gpu::Staged<std::byte> staged = gpu_.stage<std::byte>(kind_, std::size_t{ranges.items} * 4);
    std::byte* to = staged.values.data();
    for (const auto [first, count] : changed_.merged()) {
        const std::byte* from = &bytes[std::size_t{first} * record_bytes];
        const auto copy = [&](std::size_t begin, std::size_t end) {
            std::memcpy(to + begin, from + begin, end - begin);
        };
        parallel_for(std::size_t{count} * record_bytes, std::size_t{1} << 19, std::cref(copy));
        to += std::size_t{count} * record_bytes;
    }
    gpu::Pass pass = gpu_.pass(label);
    pass.dispatch(gpu_.pipeline(shaders::scene_scatter), list_groups(ranges.items),
                  ScatterConstants{ranges, staged.address, pass.write(storage_)});
    changed_.clear();
}

} // namespace ghost::scene
