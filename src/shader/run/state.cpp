#include "shader/run/state.hpp"

#include "base/hash.hpp"
#include "shader/run/dispatch.hpp"
#include "shaders/effect_carry.hpp"
#include "shaders/effect_carry_words.hpp"

#include <algorithm>
#include <atomic>

namespace ghost::shader {
namespace {

std::uint64_t new_version() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

std::uint32_t key_of(const std::string& name, const std::array<std::uint32_t, 3>& shape) {
    return (static_cast<std::uint32_t>(hash(name, hash(std::as_bytes(std::span(shape))))) & ~1U) | 2U;
}

std::uint32_t carry_kind(const gpu::ImageSpec& spec) {
    if (spec.cube) {
        return carry_cube;
    }
    return spec.format < gpu::Format::r32ui ? carry_real
                                            : (spec.format < gpu::Format::r32i ? carry_natural : carry_integer);
}

} // namespace

void State::for_each(this auto& self, auto&& visit) {
    std::ranges::for_each(self.targets_, visit);
    std::ranges::for_each(self.storages_, visit);
}

State::State(gpu::Gpu& gpu, const Effect& effect, gpu::Label label) : gpu_(gpu), label_(label) {
    for (const Target& target : effect.targets) {
        const std::array<std::uint32_t, 3> shape{0, std::to_underlying(target.format), target.cube ? 1U : 0U};
        targets_.emplace_back(target.persistent ? key_of(target.name, shape) : 0);
    }
    for (const Storage& storage : effect.storages) {
        storages_.emplace_back(key_of(storage.name, {1, storage.fixed_bytes, storage.stride}));
    }
}

bool State::ready() {
    const bool persists = std::ranges::any_of(targets_, [](const auto& kept) { return kept.key != 0; });
    const bool images = !persists || gpu_.ready(gpu_.pipeline(shaders::effect_carry));
    return (storages_.empty() || gpu_.ready(gpu_.pipeline(shaders::effect_carry_words))) && images;
}

void State::carry(gpu::Image from, gpu::Image to, gpu::Buffer verdict) {
    const Size old = gpu_.spec(from).size;
    const gpu::ImageSpec spec = gpu_.spec(to);
    gpu::Pass pass = gpu_.pass(label_);
    dispatch_over(pass, gpu_.pipeline(shaders::effect_carry), spec.size, verdict,
                  CarryConstants{pass.read(from),
                                 pass.write(to),
                                 {old.width, old.height},
                                 {spec.size.width, spec.size.height},
                                 carry_kind(spec)});
}

void State::carry(const Copy<gpu::Buffer>& from, gpu::Buffer to, std::uint64_t bytes, gpu::Buffer verdict) {
    if (!verdict && from.bytes == bytes) {
        return gpu_.copy(label_, *from.held, to);
    }
    gpu::Pass pass = gpu_.pass(label_);
    dispatch_over(pass, gpu_.pipeline(shaders::effect_carry_words), {256, 256}, verdict,
                  CarryWordsConstants{pass.read(*from.held), pass.write(to), static_cast<std::uint32_t>(from.bytes / 4),
                                      static_cast<std::uint32_t>(bytes / 4)});
}

void State::begin(bool advance) {
    advance_ = advance;
    for_each([&](auto& kept) {
        kept.written = {};
        if (advance && std::exchange(kept.advanced, false)) {
            std::swap(kept.before, kept.after);
            if (kept.after.bytes != kept.before.bytes && !kept.unresized.held) {
                kept.unresized = std::move(kept.after);
            }
        }
    });
}

gpu::Image State::start(std::uint32_t target, const gpu::ImageSpec& spec) {
    Copy<gpu::Image>& before = targets_[target].before;
    if (!before.held) {
        before = {{gpu_, gpu_.create_image(spec)}, spec.bytes(), new_version()};
    }
    if (gpu_.spec(*before.held) == spec) {
        return *before.held;
    }
    const gpu::Image fitted = gpu_.transient_image(spec);
    carry(*before.held, fitted);
    return fitted;
}

gpu::Image State::result(std::uint32_t target, const gpu::ImageSpec& spec) {
    if (!advance_) {
        return gpu_.transient_image(spec);
    }
    Kept<gpu::Image>& kept = targets_[target];
    if (!kept.before.held) {
        start(target, spec);
    }
    provide(gpu_, kept.after.held, spec);
    kept.after.bytes = spec.bytes();
    return kept.written = *kept.after.held;
}

gpu::Buffer State::working(std::uint32_t storage, std::uint64_t bytes) {
    Kept<gpu::Buffer>& kept = storages_[storage];
    if (kept.written) {
        return kept.written;
    }
    if (!kept.before.held) {
        kept.before = {{gpu_, gpu_.create_buffer(bytes)}, bytes, new_version()};
    }
    if (advance_ && (!kept.after.held || kept.after.bytes != bytes)) {
        kept.after = {{gpu_, gpu_.create_buffer(bytes)}, bytes};
    }
    kept.written = advance_ ? *kept.after.held : gpu_.transient_buffer(bytes);
    carry(kept.before, kept.written, bytes);
    return kept.written;
}

void State::end(gpu::Buffer verdict) {
    if (!advance_) {
        std::ranges::for_each(storages_, [&](const auto& kept) { gpu_.destroy(kept.written); });
        return;
    }
    for (const Kept<gpu::Image>& kept : targets_) {
        if (kept.written && verdict) {
            carry(*kept.before.held, kept.written, verdict);
        }
    }
    for (const Kept<gpu::Buffer>& kept : storages_) {
        if (kept.written && verdict) {
            carry(kept.before, kept.written, kept.after.bytes, verdict);
        }
    }
    for_each([](auto& kept) {
        kept.advanced = static_cast<bool>(kept.written);
        kept.after.version = new_version();
    });
    if (!verdict) {
        confirm();
    }
}

void State::confirm() {
    for_each([](auto& kept) { kept.unresized = {}; });
}

void State::fall_back() {
    for_each([](auto& kept) {
        if (kept.unresized.held) {
            kept.before = std::move(kept.unresized);
            kept.after = {};
            kept.advanced = false;
        } else if (kept.advanced && kept.before.bytes != kept.after.bytes) {
            kept.advanced = false;
        }
    });
}

void State::take_over(State& old) {
    const auto take = [](auto& mine, auto& theirs) {
        for (auto& kept : mine) {
            const auto found = std::ranges::find_if(theirs, [&](const auto& each) { return each.key == kept.key; });
            if (found != theirs.end()) {
                std::swap(kept, *found);
            }
        }
    };
    take(targets_, old.targets_);
    take(storages_, old.storages_);
}

void State::copy(const State& other) {
    const auto latest = [](const auto& kept) -> const auto& { return kept.advanced ? kept.after : kept.before; };
    for (std::size_t index = 0; index < targets_.size(); ++index) {
        if (const Copy<gpu::Image>& from = latest(other.targets_[index]); from.held) {
            carry(*from.held, start(static_cast<std::uint32_t>(index), gpu_.spec(*from.held)));
        }
    }
    for (std::size_t index = 0; index < storages_.size(); ++index) {
        if (const Copy<gpu::Buffer>& from = latest(other.storages_[index]); from.held) {
            storages_[index].before = {{gpu_, gpu_.create_buffer(from.bytes)}, from.bytes, new_version()};
            carry(from, *storages_[index].before.held, from.bytes);
        }
    }
}

void State::list(bool held, const std::function<void(const StatePiece&)>& visit) const {
    const auto add = [&](std::uint32_t part, const auto& copy) {
        StatePiece piece{part, *copy.held, {}, copy.bytes, copy.version};
        if (const auto* image = std::get_if<gpu::Image>(&piece.source)) {
            piece.spec = gpu_.spec(*image);
        }
        visit(piece);
    };
    for_each([&](const auto& kept) {
        if (kept.before.held) {
            add(kept.key, kept.before);
        }
        if (held && kept.advanced) {
            add(kept.key + 1, kept.after);
        }
    });
}

void State::restore(std::uint32_t part, const gpu::ImageSpec& spec, std::span<const std::byte> bytes, bool same_frame) {
    const auto put = [&](auto& all, auto make) {
        for (auto& kept : all) {
            if (kept.key != 0 && kept.key == (part & ~1U)) {
                // What an earlier frame left replaces what that started from.
                kept.advanced = part != kept.key && same_frame;
                auto& copy = kept.advanced ? kept.after : kept.before;
                copy.held = make();
                copy.bytes = bytes.size();
                copy.version = new_version();
                kept.unresized = {};
            }
        }
    };
    put(targets_, [&] {
        Held image(gpu_, gpu_.create_image(spec));
        gpu_.upload(*image, bytes);
        return image;
    });
    put(storages_, [&] {
        // A buffer with contents would get them again from every rebuild, so they pass through one that goes.
        const auto copy = std::make_shared<std::vector<std::byte>>(std::from_range, bytes);
        const Held source(gpu_, gpu_.create_buffer(bytes.size(), {*copy, copy}));
        Held buffer(gpu_, gpu_.create_buffer(bytes.size()));
        gpu_.copy(label_, *source, *buffer);
        return buffer;
    });
}

void State::reset() {
    for_each([](auto& kept) { kept = {kept.key}; });
}

} // namespace ghost::shader
