#include "engine/outputs/messages.hpp"

#include "engine/outputs/presenter.hpp"

namespace ghost::engine {

std::move_only_function<void(Host&)> work_for_outputs(const Message& message) {
    const auto word = [&](std::size_t field) { return static_cast<std::uint32_t>(message.number(field)); };
    if (message.kind == Message::Kind::venue) {
        return [venue = std::make_shared<const PreparedVenue>(output::parse_venue(std::string(message.fields[0]), ""))](
                   Host& host) {
            host.presenter().set_venue(venue);
            host.outdate();
        };
    }
    if (message.kind == Message::Kind::places) {
        std::vector<Presenter::Place> places;
        for (std::size_t field = 0; field + 2 < message.fields.size(); field += 3) {
            places.emplace_back(std::string(message.fields[field]), word(field + 1), word(field + 2) != 0);
        }
        return [places = std::move(places)](Host& host) { host.presenter().set_places(places); };
    }
    if (message.kind == Message::Kind::safe_image) {
        return [picture = std::make_shared<const output::Bitmap>(
                    Size{word(0), word(1)}, std::vector(std::from_range, std::as_bytes(std::span(message.fields[2]))))](
                   Host& host) { host.presenter().set_safe_image(picture); };
    }
    return [](Host& host) { host.presenter().repaint(); };
}

} // namespace ghost::engine
