#include "output/sources.hpp"

#include <algorithm>
#include <utility>

namespace ghost::output {
namespace {

/// The name under which a picture is frozen. No wire's source can be the picture's.
std::string_view frozen_name(const Sources::Source* source) {
    return source != nullptr ? source->name : std::string_view("\0picture", 8);
}

} // namespace

Sources::~Sources() { images_.gpu().destroy(safe_image_); }

void Sources::want(std::span<const std::string> names) {
    sources_.remove_if([&](const Source& source) { return !std::ranges::contains(names, source.name); });
    for (const std::string& name : names) {
        if (!std::ranges::contains(sources_, name, &Source::name)) {
            sources_.emplace_back(images_, name);
        }
    }
}

const Sources::Source& Sources::find(std::string_view name) const {
    return *std::ranges::find(sources_, name, &Source::name);
}

void Sources::set_safe_image(std::shared_ptr<const Bitmap> picture) {
    safe_picture_ = std::move(picture);
    images_.gpu().destroy(std::exchange(safe_image_, {}));
}

std::optional<Feed> Sources::live(const Source* source) const {
    if (!images_.whole()) {
        return std::nullopt;
    }
    if (source == nullptr) {
        return Feed{images_.picture(), passes::signal_encoded, show_, glm::vec2(1), picture_version_};
    }
    return source->tap.held().transform([&](const image::Tap::Held& held) {
        return held.image ? Feed{held.image, passes::signal_linear, held.size, glm::vec2(1), held.version}
                          : Feed{.canvas = show_};
    });
}

void Sources::follow(const Master& master, Size show) {
    master_ = master;
    show_ = show;
    if (!master.freeze) {
        return freezer_.thaw();
    }
    bool froze = false;
    const auto freeze = [&](const Source* source) {
        if (const auto feed = freezer_.find(frozen_name(source)) == nullptr ? live(source) : std::nullopt) {
            freezer_.freeze(std::string(frozen_name(source)), *feed);
            froze = true;
        }
    };
    freeze(nullptr);
    std::ranges::for_each(sources_, [&](const Source& source) { freeze(&source); });
    if (froze) {
        freezer_.save();
    }
}

std::optional<Feed> Sources::feed(const Source* source, bool test_card) {
    if (master_.safe) {
        if (!safe_picture_ || safe_picture_->rgba8.empty()) {
            return safe_picture_ ? std::optional(Feed{.canvas = show_}) : std::nullopt;
        }
        if (!safe_image_) {
            safe_image_ = images_.gpu().create_image({safe_picture_->size, gpu::Format::rgba8_srgb},
                                                     {safe_picture_->rgba8, safe_picture_});
        }
        return Feed{safe_image_, passes::signal_linear, show_, safe_picture_->zoom(show_)};
    }
    const Feed* frozen = master_.freeze ? freezer_.find(frozen_name(source)) : nullptr;
    const std::optional<Feed> shown = frozen != nullptr ? *frozen : live(source);
    if (test_card || master_.test_card) {
        return Feed{.kind = passes::signal_card + master_.pattern, .canvas = shown ? shown->canvas : show_};
    }
    return shown;
}

} // namespace ghost::output
