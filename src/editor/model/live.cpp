#include "editor/model/live.hpp"

#include "io/png.hpp"

#include <fmt/format.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace ghost::editor {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t thumbnails_at_once = 8;
constexpr std::size_t most_readings = 1024;
/// Of each kind that is out of sight.
constexpr std::size_t most_kept = 256;

bool has_renderer() {
    return ImGui::GetCurrentContext() != nullptr && ImGui::GetIO().BackendRendererUserData != nullptr;
}

} // namespace

Texture::Texture() : data_(std::make_unique<ImTextureData>()) {}

Texture::~Texture() { release(); }

void Texture::release() {
    if (data_->TexID != ImTextureID_Invalid && has_renderer()) {
        data_->Status = ImTextureStatus_WantDestroy;
        data_->UnusedFrames = 1;
        ImGui_ImplOpenGL3_UpdateTexture(data_.get());
    }
}

void Texture::set(const std::byte* rgba8, Size size, std::uint32_t stride) {
    const auto width = static_cast<std::uint16_t>(size.width);
    const auto height = static_cast<std::uint16_t>(size.height);
    if (std::cmp_not_equal(data_->Width, width) || std::cmp_not_equal(data_->Height, height)) {
        release();
        data_ = std::make_unique<ImTextureData>();
        data_->Create(ImTextureFormat_RGBA32, width, height);
        data_->Status = ImTextureStatus_WantCreate;
    } else {
        data_->Updates.resize(1);
        data_->Updates[0] = data_->UpdateRect = {0, 0, width, height};
        data_->Status = ImTextureStatus_WantUpdates;
    }
    for (std::uint16_t row = 0; row < height; ++row) {
        std::memcpy(data_->GetPixelsAt(0, row), rgba8 + (std::size_t{row} * stride * 4), std::size_t{width} * 4);
    }
    if (has_renderer()) {
        ImGui_ImplOpenGL3_UpdateTexture(data_.get());
    }
}

ImTextureID Texture::id() const { return data_->TexID; }

const Live::Picture& Live::thumbnail(const std::string& node, std::uint32_t side) {
    Picture& picture = thumbnails_[node];
    thumbnail_series_.stale |= std::exchange(picture.side, side) != side || picture.wanted + 1 < frame_;
    picture.wanted = frame_;
    return picture;
}

const Live::Picture& Live::view(const std::string& node, std::uint32_t side, const std::string& camera) {
    view_series_.stale |=
        view_.side != side || view_node_ != node || view_camera_ != camera || view_.wanted + 1 < frame_;
    view_.side = side;
    view_.wanted = frame_;
    view_node_ = node;
    view_camera_ = camera;
    return view_;
}

const Live::Reading& Live::reading(const std::string& pin) {
    Reading& reading = readings_[pin];
    reading_series_.stale |= reading.wanted + 1 < frame_;
    reading.wanted = frame_;
    return reading;
}

Value Live::poll(std::string_view slot, std::string_view command, const std::string& arguments,
                 Clock::duration period) {
    Poll& poll = polls_[std::string(slot)];
    poll.series.stale |= poll.arguments != arguments || poll.wanted + 1 < frame_;
    poll.command = command;
    poll.arguments = arguments;
    poll.period = period;
    poll.wanted = frame_;
    return {poll.reply};
}

std::optional<Type> Live::type_of(const std::string& pin) const {
    const auto found = readings_.find(pin);
    return found == readings_.end() || found->second.type == Type::any ? std::nullopt
                                                                       : std::optional(found->second.type);
}

std::size_t Live::thumbnails_shown() const {
    return std::ranges::count_if(thumbnails_ | std::views::values, [this](const Picture& picture) {
        return picture.wanted == frame_ && picture.full.area() != 0;
    });
}

std::size_t Live::readings_shown() const {
    return std::ranges::count_if(readings_ | std::views::values, [this](const Reading& reading) {
        return reading.wanted == frame_ && !reading.first.empty();
    });
}

void Live::when_due(Series& series, Clock::duration period, Clock::time_point& next, const std::function<void()>& ask) {
    constexpr int replies_before_slowing = 8;
    const bool changed = series.stale || series.epoch != client_.epoch();
    if (series.asking || (client_.paused() && !changed)) {
        return;
    }
    const bool slow = !changed && series.unchanged >= replies_before_slowing;
    const Clock::time_point due = series.asked + (series.stale ? std::min<Clock::duration>(period, 30ms)
                                                               : std::max<Clock::duration>(period, slow ? 500ms : 0ms));
    if (Clock::now() < due) {
        next = std::min(next, due);
        return;
    }
    series.unchanged = changed ? 0 : series.unchanged;
    ask();
}

void Live::call(Series& series, std::string_view command, const std::string& arguments,
                std::function<bool(const Reply&)> take) {
    series = {
        .asked = Clock::now(), .epoch = client_.epoch(), .unchanged = series.unchanged, .stale = false, .asking = true};
    client_.link().call(command, arguments, [this, &series, take = std::move(take)](const Reply& reply) {
        series.asking = false;
        if (take(reply)) {
            series.unchanged = 0;
            client_.touch();
        } else {
            ++series.unchanged;
        }
    });
}

bool Live::take_pictures(const Reply& reply, const std::function<Picture*(const std::string&)>& find) {
    const io::Picture sheet = reply.png.empty() ? io::Picture() : io::decode_png(reply.png, "the thumbnails");
    bool changed = false;
    for (const Value image : Value{reply.json}["images"].items()) {
        Picture* picture = find(image["node"].string());
        if (picture == nullptr) {
            continue;
        }
        const auto whole = [&](std::string_view key) { return static_cast<std::uint32_t>(image[key].integer()); };
        changed |= std::exchange(picture->error, image["error"].string()) != image["error"].string();
        picture->version = image["version"].string();
        if (image["top"]) {
            picture->full = {whole("full_width"), whole("full_height")};
            picture->texture.set(sheet.bytes().data() + (std::size_t{whole("top")} * sheet.size.width * 4),
                                 {whole("width"), whole("height")}, sheet.size.width);
            changed = true;
            ++pictures_taken_;
        }
    }
    return changed;
}

void Live::ask_thumbnails() {
    const auto is_wanted = [this](const auto& entry) { return entry.second.wanted == frame_; };
    const auto wanted = static_cast<std::size_t>(std::ranges::count_if(thumbnails_, is_wanted));
    if (turn_left_ == 0 || thumbnail_series_.epoch != client_.epoch() || thumbnail_series_.stale) {
        turn_left_ = wanted;
    }
    std::vector<std::string> nodes;
    std::vector<std::string> known;
    std::uint32_t side = 0;
    for (auto entry = thumbnails_.upper_bound(last_thumbnail_); nodes.size() < std::min(wanted, thumbnails_at_once);
         ++entry) {
        entry = entry == thumbnails_.end() ? thumbnails_.begin() : entry;
        if (is_wanted(*entry)) {
            nodes.push_back(quote(last_thumbnail_ = entry->first));
            known.push_back(quote(entry->second.version));
            side = std::max(side, entry->second.side);
        }
    }
    turn_left_ -= std::min(turn_left_, nodes.size());
    call(thumbnail_series_, "thumbnails",
         fmt::format(R"({{"nodes":{},"known":{},"side":{}}})", list_of(nodes), list_of(known), side),
         [this](const Reply& reply) {
             return take_pictures(reply, [this](const std::string& node) {
                 const auto found = thumbnails_.find(node);
                 return found == thumbnails_.end() ? nullptr : &found->second;
             });
         });
}

void Live::ask_view() {
    call(view_series_, "thumbnails",
         fmt::format(R"({{"nodes":[{}],"known":[{}],"side":{},"camera":{}}})", quote(view_node_), quote(view_.version),
                     view_.side, view_camera_.empty() ? "null" : view_camera_),
         [this](const Reply& reply) { return take_pictures(reply, [this](const std::string&) { return &view_; }); });
}

void Live::ask_readings() {
    std::vector<std::string> pins;
    std::vector<std::string> quoted;
    for (const auto& [pin, reading] : readings_) {
        if (reading.wanted == frame_ && pins.size() < most_readings) {
            quoted.push_back(quote(pins.emplace_back(pin)));
        }
    }
    call(reading_series_, "pins_get", fmt::format(R"({{"pins":{}}})", list_of(quoted)),
         [this, pins = std::move(pins)](const Reply& reply) {
             bool changed = false;
             for (const auto& [pin, value] : std::views::zip(pins, Value{reply.json}["pins"].items())) {
                 Reading& reading = readings_[pin];
                 const Reading next{type_named(value["type"].string()),
                                    static_cast<std::size_t>(value["count"].number()), std::string(value["value"].text),
                                    reading.wanted};
                 changed |= next.type != reading.type || next.count != reading.count || next.first != reading.first;
                 reading = next;
             }
             return changed;
         });
}

Clock::time_point Live::attend() {
    const auto is_wanted = [this](const auto& entry) { return entry.second.wanted == frame_; };
    const auto prune = [&](auto& all) {
        const auto wanted = static_cast<std::size_t>(std::ranges::count_if(all, is_wanted));
        if (all.size() > wanted + most_kept) {
            std::erase_if(all, std::not_fn(is_wanted));
        }
        return wanted != 0;
    };
    // A show that is short of time is spared.
    const int sparing = client_.status()["guard"]["level"].string() == "full" ? 1 : 5;
    Clock::time_point next = Clock::time_point::max();
    if (view_.wanted == frame_) {
        when_due(view_series_, 33ms * sparing, next, [this] { ask_view(); });
    }
    if (prune(thumbnails_)) {
        when_due(thumbnail_series_, 66ms * sparing, next, [this] { ask_thumbnails(); });
        if (turn_left_ != 0 && client_.paused() && !thumbnail_series_.asking) {
            ask_thumbnails();
        }
    }
    if (prune(readings_)) {
        when_due(reading_series_, 66ms, next, [this] { ask_readings(); });
    }
    for (Poll& poll : polls_ | std::views::values) {
        if (poll.wanted == frame_) {
            when_due(poll.series, poll.period, next, [&] {
                call(poll.series, poll.command, poll.arguments, [&poll](const Reply& reply) {
                    return reply.error.empty() && std::exchange(poll.reply, reply.json) != reply.json;
                });
            });
        }
    }
    return next;
}

} // namespace ghost::editor
