#include "shader/wgsl/front_end.hpp"

#include "base/limits.hpp"
#include "shader/wgsl/entries.hpp"
#include "shader/wgsl/notes.hpp"
#include "shader/wgsl/pins.hpp"
#include "shader/wgsl/threads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace ghost::shader::wgsl {
namespace {

using Counts = std::array<std::uint32_t, 3>;

constexpr std::uint32_t most_elements = 1U << 28;
constexpr std::uint32_t most_groups = 65535; ///< In each direction, on every device.

class Translator {
public:
    explicit Translator(const File& file) : outline_(file), entries_(compile_entries(outline_)) {}

    Effect run() {
        Pins pins(outline_, entries_.reflections);
        note_reads(pins.meanings);
        Binder binder(effect_);
        for (std::size_t index = 0; index < entries_.modules.size(); ++index) {
            EffectPass pass;
            binder.bind(pass, entries_.reflections[index], pins.meanings);
            if (const Declaration* entry = entries_.declarations[index]) {
                pass.name = entry->name;
                (is_entry(*entry, "compute") ? pass.compute : pass.fragment) = std::move(entries_.modules[index]);
                refine_samplers(pass, entries_.reflections[index]);
                effect_.passes.push_back(std::move(pass));
            }
        }
        pins.refine(effect_.inputs);
        size_state();
        for (EffectPass& pass : effect_.passes) {
            link_reads(pass);
            count_threads(pass);
        }
        effect_.compute = effect_.passes.back().fragment.empty();
        effect_.shown = effect_.compute ? std::optional(choose_picture()) : std::nullopt;
        return std::move(effect_);
    }

private:
    const Declaration& declared(const std::string& name) const { return *outline_.find(name); }

    std::optional<Counts> counts(const std::string& name, std::string_view keyword, Counts most) const {
        const std::optional<Counts> found = counts_note(declared(name), keyword);
        if (found && (std::ranges::contains(*found, 0U) || !std::ranges::equal(*found, most, std::less_equal{}))) {
            outline_.fail_at(declared(name).place, fmt::format("the {} of '{}' must be from 1 to {}x{}x{}", keyword,
                                                               name, most[0], most[1], most[2]));
        }
        return found;
    }

    /// Until the targets are known, a texture that reads one holds its own place in the outline.
    void note_reads(Meanings& meanings) const {
        for (const auto& [index, each] : std::views::enumerate(outline_.declarations)) {
            const Declaration* read = outline_.find(reads_note(each));
            if (read != nullptr && read->has("texture_storage_2d") && each.has("texture_2d")) {
                meanings.textures[each.name] = {.source = Texture::Source::target,
                                                .index = static_cast<std::uint32_t>(index)};
            }
        }
    }

    void link_reads(EffectPass& pass) const {
        for (Texture& texture : pass.textures) {
            if (texture.source != Texture::Source::target) {
                continue;
            }
            const Declaration& reader = outline_.declarations[texture.index];
            const auto target = std::ranges::find(effect_.targets, reads_note(reader), &Target::name);
            if (target == effect_.targets.end()) {
                texture.source = Texture::Source::none; // Nothing writes it.
            } else if (target->format >= gpu::Format::r32ui) {
                outline_.fail_at(reader.place, "a texture cannot read a storage texture of integers");
            }
            texture.index = static_cast<std::uint32_t>(target - effect_.targets.begin());
        }
    }

    void refine_samplers(EffectPass& pass, const Reflection& reflection) const {
        for (Sampler& sampler : pass.samplers) {
            const auto found = std::ranges::find(reflection.resources, sampler.binding, &Reflection::Resource::binding);
            sampler.sampling = sampling_note(declared(found->name));
        }
    }

    void size_state() {
        for (Target& target : effect_.targets) {
            if (const auto size = counts(target.name, "size", {limits::image_side, limits::image_side, 1})) {
                target.width = std::to_string((*size)[0]);
                target.height = std::to_string((*size)[1]);
            }
        }
        for (Storage& storage : effect_.storages) {
            if (const auto length = counts(storage.name, "length", {most_elements, 1, 1});
                length && storage.stride > 0) {
                storage.length = (*length)[0];
            }
        }
    }

    void count_threads(EffectPass& pass) const {
        if (pass.compute.empty()) {
            return;
        }
        const auto [x, y, z] = pass.workgroup;
        if (const auto threads = counts(pass.name, "threads", {x * most_groups, y * most_groups, z * most_groups})) {
            pass.threads = *threads;
        } else {
            guess_threads(pass, effect_);
        }
        // A pass that writes only textures of a stated size covers those instead.
        Counts covered{0, 0, 1};
        for (const Written& image : pass.images) {
            const auto size = counts_note(declared(effect_.targets[image.index].name), "size");
            if (!size) {
                return;
            }
            covered = {std::max(covered[0], (*size)[0]), std::max(covered[1], (*size)[1]), 1};
        }
        if (pass.covers_picture && covered[0] > 0) {
            pass.threads = covered;
        }
    }

    std::uint32_t choose_picture() const {
        const auto rank = [&](const Target& target) {
            const Declaration& texture = declared(target.name);
            const bool unfit = texture.has("read") || target.format >= gpu::Format::r32ui;
            return std::tuple(unfit, target.name != "out" && target.name != "output", target.name != "screen",
                              &texture);
        };
        const auto best = std::ranges::min_element(effect_.targets, {}, rank);
        if (best == effect_.targets.end() || std::get<0>(rank(*best))) {
            outline_.fail_at(
                declared(effect_.passes.back().name).place,
                "there is no picture: write a texture_storage_2d in a float or norm format, or add a @fragment entry");
        }
        return static_cast<std::uint32_t>(best - effect_.targets.begin());
    }

    Outline outline_;
    Entries entries_;
    Effect effect_{.bottom_up = false};
};

} // namespace

Effect translate(const File& file) { return Translator(file).run(); }

} // namespace ghost::shader::wgsl
