#pragma once

#include "image/tap.hpp"
#include "output/bitmap.hpp"
#include "output/freezer.hpp"
#include "output/master.hpp"

#include <list>

namespace ghost::output {

/// The images of a show that outputs and fixtures take, and what the master puts in their place.
class Sources {
public:
    struct Source {
        Source(image::Compositor& images, std::string wanted) : name(std::move(wanted)), tap(images) {}

        std::string name; ///< A wire's source, or empty for the show's output.
        image::Tap tap;
        std::uint32_t value = 0; ///< For whoever aims the tap.
    };

    /// `frozen` is the Freezer's memory.
    Sources(image::Compositor& images, SharedMemory* frozen) : images_(images), freezer_(images.gpu(), frozen) {}
    ~Sources();

    /// From now on the compositor draws just these. Those that it drew before stay where they are.
    void want(std::span<const std::string> names);
    std::list<Source>& all() { return sources_; }
    const Source& find(std::string_view name) const;

    /// An empty one stands for black.
    void set_safe_image(std::shared_ptr<const Bitmap> picture);
    void picture_changed() { ++picture_version_; }
    /// What passes have written is not to be trusted.
    void forget() { freezer_.forget(); }
    /// Starts the pipeline of a freeze, and says whether it is built.
    bool ready() const { return freezer_.ready(); }

    /// Once the compositor has drawn, and before `feed`.
    void follow(const Master& master, Size show);
    /// Of a source or, for null, the compositor's own picture. Nothing if that is still to come.
    std::optional<Feed> feed(const Source* source, bool test_card = false);

private:
    std::optional<Feed> live(const Source* source) const;

    image::Compositor& images_;
    std::list<Source> sources_;
    Freezer freezer_;
    std::shared_ptr<const Bitmap> safe_picture_; ///< Null until it is known whether there is one.
    gpu::Image safe_image_;                      ///< Made when it is first shown.
    Master master_;
    Size show_;
    std::uint64_t picture_version_ = 0;
};

} // namespace ghost::output
