#include "engine/watch/thumbnails.hpp"

#include "base/fit.hpp"
#include "base/hash.hpp"
#include "engine/host.hpp"
#include "engine/owners.hpp"
#include "engine/watch/arguments.hpp"
#include "engine/watch/scenes.hpp"
#include "engine/watch/thumbnail.h"
#include "io/png.hpp"
#include "shaders/thumbnail.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ghost::engine {
namespace {

constexpr std::size_t most_nodes = 64;
constexpr std::uint64_t most_pixels = 2'100'000;

/// Whether it is a shader whose state waits while it is not shown.
bool rests(graph::Evaluator& evaluator, const graph::Netlist::Node& node) {
    const auto pin = std::ranges::find(node.type->inputs, "state_rests", &graph::Pin::name);
    if (pin == node.type->inputs.end()) {
        return false;
    }
    const graph::View value =
        evaluator.read(evaluator.netlist().inputs_of(node)[pin - node.type->inputs.begin()].value);
    return value.count != 0 && value.words[0] != 0;
}

} // namespace

struct Thumbnails::Item {
    std::string node;
    std::string error;
    image::Wire stage;
    bool is_output = false;
    std::uint64_t version = 0;
    Size full;
    Size size; ///< Empty unless it is on the sheet.
    std::uint32_t top = 0;

    std::string json() const {
        if (!error.empty()) {
            return fmt::format(R"({{"node":{},"error":{}}})", json_string(node), json_string(error));
        }
        return fmt::format(
            R"({{"node":{},"version":"{:016x}","full_width":{},"full_height":{}{}}})", json_string(node), version,
            full.width, full.height,
            size.area() == 0 ? "" : fmt::format(R"(,"top":{},"width":{},"height":{})", top, size.width, size.height));
    }
};

Thumbnails::Thumbnails(Host& host)
    : host_(host), glimpse_(host.engine().images()), seed_(Clock::now().time_since_epoch().count()) {}

Thumbnails::~Thumbnails() = default;

void Thumbnails::before_draw(const Call* next) {
    if (next == nullptr || next->json("camera").empty()) {
        if (free_view_ && Clock::now() > free_view_used_ + std::chrono::seconds(3)) {
            free_view_.reset();
        }
        return;
    }
    free_view_used_ = Clock::now();
    try {
        const std::vector<std::string> nodes = strings_of(*next, "nodes", 1);
        const Sight sight = sight_of(host_.engine(), nodes.empty() ? "" : nodes[0], *next);
        if (!free_view_) {
            free_view_ = std::make_unique<FreeView>(host_.engine());
        }
        free_view_->describe(sight);
    } catch (const Error&) { // `serve` finds the same fault, and replies with it.
        free_view_.reset();
    }
}

std::vector<Thumbnails::Item> Thumbnails::find_items(const Call& call) {
    Engine& engine = host_.engine();
    const graph::Netlist& netlist = engine.evaluator().netlist();
    const bool free = !call.json("camera").empty();
    std::vector<Item> items;
    for (std::string& node : strings_of(call, "nodes", free ? 1 : most_nodes)) {
        Item& item = items.emplace_back(std::move(node));
        if (free) {
            sight_of(engine, item.node, call);
            item.stage = free_view_ ? free_view_->wire() : image::Wire{};
        } else if (!item.node.empty() && !netlist.has_output(item.node)) {
            item.error = "there is no such output";
        } else if (const std::uint32_t value = item.node.empty() ? netlist.output : netlist.find_output(item.node);
                   value != graph::none && netlist.values[value].type != graph::Type::image) {
            item.error = "it is not an image";
        } else {
            item.stage = engine.wire(value);
            item.is_output = item.stage == engine.wire(netlist.output);
        }
        if (item.error.empty() && !glimpse_.exists(item.stage)) {
            item.error = "it has no picture";
        }
    }
    return items;
}

gpu::Image Thumbnails::draw_sheet(std::span<const Item> items, Size size) {
    static const gpu::Label label("thumbnails");
    constexpr std::uint32_t rows_at_once = 128; // So that sheets of a few sizes serve all calls.
    gpu::Gpu& gpu = host_.engine().gpu();
    const gpu::Image sheet = gpu.transient_image(
        {{size.width, (size.height + rows_at_once - 1) / rows_at_once * rows_at_once}, gpu::Format::rgba8});
    const gpu::Image picture = host_.engine().images().picture();
    glimpse_.draw();
    for (const Item& item : items) {
        if (item.size.area() == 0) {
            continue;
        }
        const auto [source, encoded] = item.is_output ? image::Glimpse::Seen{picture, true} : glimpse_.seen(item.stage);
        const bool blank = !gpu.exists(source);
        gpu::Pass pass = gpu.pass(label);
        pass.dispatch(gpu.pipeline(shaders::thumbnail),
                      gpu::cover({size.width, item.size.height}, {thumbnail_tile, thumbnail_tile}),
                      ThumbnailConstants{pass.read(blank ? picture : source), pass.write(sheet), item.top,
                                         blank ? 0 : item.size.width, item.size.height, encoded ? 1U : 0U});
    }
    return sheet;
}

bool Thumbnails::serve(const Call& call, bool patient) {
    Engine& engine = host_.engine();
    gpu::Gpu& gpu = engine.gpu();
    if (!engine.images().whole()) {
        fail("there is no picture just now");
    }
    const auto side = static_cast<std::uint32_t>(call.integer("side").value_or(160));
    const std::vector<std::string> known = strings_of(call, "known", most_nodes);
    std::vector<Item> items = find_items(call);
    std::vector<image::Wire> stages;
    for (const Item& item : items) {
        if (item.error.empty()) {
            stages.push_back(item.stage);
        }
    }
    glimpse_.look_at(stages);
    stages.clear();
    Size sheet;
    for (Item& item : items) {
        if (!item.error.empty()) {
            continue;
        }
        item.full = item.is_output && item.node.empty() ? host_.picture_size() : glimpse_.size(item.stage);
        const std::array<std::uint64_t, 5> identity{item.stage.index, item.stage.generation,
                                                    glimpse_.version(item.stage), side, item.full.area()};
        item.version = hash(std::as_bytes(std::span(identity)), hash(item.node, seed_));
        if (!std::ranges::contains(known, fmt::format("{:016x}", item.version))) {
            item.size = fit_inside(item.full, {std::min(side, item.full.width), std::min(side, item.full.height)});
            item.top = std::exchange(sheet.height, sheet.height + item.size.height);
            sheet.width = std::max(sheet.width, item.size.width);
            if (!item.is_output) {
                stages.push_back(item.stage);
            }
        }
    }
    if (sheet.area() > most_pixels || sheet.height > 16'000) {
        fail("those thumbnails come to over {} pixels; ask for fewer, or for smaller ones", most_pixels);
    }
    gpu::Readback pixels;
    if (sheet.area() != 0) {
        std::vector<Owned> owners;
        const bool ready = glimpse_.prepare(stages, side, host_.picture_size(), [&](image::Wire stage) {
            if (owners.empty()) {
                owners = find_owners(engine.evaluator());
            }
            const Owned* owner = find_owner(owners, stage.index);
            return owner != nullptr && rests(engine.evaluator(), *owner->node);
        });
        if (!(gpu.ready(gpu.pipeline(shaders::thumbnail)) && ready) && !patient) {
            return false;
        }
        pixels = gpu.read_back(draw_sheet(items, sheet));
    }
    host_.reply_later(call, [items = std::move(items), pixels = std::move(pixels), sheet] {
        std::string list;
        for (const Item& item : items) {
            list += (list.empty() ? "" : ",") + item.json();
        }
        return Reply{fmt::format(R"({{"images":[{}]}})", list),
                     pixels ? io::encode_png(pixels.wait().first(sheet.area() * 4), sheet, false) : ""};
    });
    return true;
}

} // namespace ghost::engine
