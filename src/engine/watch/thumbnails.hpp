#pragma once

#include "engine/command.hpp"
#include "image/glimpse.hpp"

namespace ghost::engine {

class FreeView;

/// Answers `thumbnails`: shrinks pictures into one sheet on the GPU, which is read back and encoded on another thread.
class Thumbnails {
public:
    explicit Thumbnails(Host& host);
    ~Thumbnails();

    /// `next` is the call that will be served after the draw, if any.
    void before_draw(const Call* next);
    /// False if it has to be tried again with a later frame. Only a `patient` one waits for pipelines.
    bool serve(const Call& call, bool patient);

private:
    struct Item;

    std::vector<Item> find_items(const Call& call);
    gpu::Image draw_sheet(std::span<const Item> items, Size size);

    Host& host_;
    image::Glimpse glimpse_;
    std::unique_ptr<FreeView> free_view_;
    Clock::time_point free_view_used_;
    std::uint64_t seed_; ///< Of versions, which mean nothing to another engine.
};

} // namespace ghost::engine
