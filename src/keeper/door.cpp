#include "keeper/door.hpp"

#include "base/log.hpp"
#include "engine/running.hpp"
#include "keeper/keeper.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

#include <ranges>

namespace ghost::keeper {

using engine::Message;
namespace text = show::json;

class Door::Server {
public:
    explicit Server(Keeper& keeper) : keeper_(keeper) {
        follow_file(0);
        thread_ = std::jthread([this] { serve(); });
    }
    ~Server() {
        inbox_->post([this] { ended_ = true; });
    }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

private:
    static constexpr std::size_t most_guests = 64;
    static constexpr std::size_t most_calls = 1024;
    static constexpr std::size_t most_unread_bytes = std::size_t{64} << 20;

    struct Guest {
        Channel channel;
        std::uint64_t serial;
        std::map<std::uint64_t, engine::RequestId> calls; ///< Those under way, by the guest's own numbers.
    };

    /// `done` runs on this thread.
    engine::RequestId call(engine::Request request, std::function<void(const engine::Reply&)> done) {
        request.done = [inbox = inbox_, done = std::move(done)](engine::Reply reply) {
            inbox->post([done, reply = std::move(reply)] { done(reply); });
        };
        return keeper_.call(std::move(request));
    }

    /// Keeps the listing true when another show is opened.
    void follow_file(double cursor) {
        call({"show_info"}, [this](const engine::Reply& info) {
            if (info.error.empty()) {
                listing_.set_file(text::unquote(text::find(text::members(info.json), "file")));
            }
        });
        await_opening(cursor);
    }

    void await_opening(double cursor) {
        call({"events", fmt::format(R"({{"after":{:.0f},"wait_ms":3600000}})", cursor)},
             [this](const engine::Reply& news) {
                 const double next = text::number(text::find(text::members(news.json), "cursor")).value_or(0);
                 if (news.json.contains(R"("opened")") || news.json.contains(R"("missed":true)")) {
                     follow_file(next);
                 } else if (news.error.empty()) {
                     await_opening(next);
                 }
             });
    }

    void serve() {
        while (!ended_) {
            std::vector<pollfd> watched{{inbox_->descriptor(), POLLIN}, {listing_.descriptor(), POLLIN}};
            for (const Guest& guest : guests_ | std::views::values) {
                watched.push_back({guest.channel.descriptor(), guest.channel.events()});
            }
            poll_until(watched, Clock::time_point::max());
            inbox_->run();
            for (auto guest = guests_.begin(); guest != guests_.end();) {
                guest = hear(guest->first, guest->second) ? std::next(guest) : guests_.erase(guest);
            }
            if (watched[1].revents != 0) {
                admit();
            }
        }
        for (Guest& guest : guests_ | std::views::values) {
            guest.channel.flush(Clock::now() + std::chrono::milliseconds(100));
        }
    }

    /// A guest takes the lowest number that is free, and so an editor that comes back finds its undo history.
    void admit() {
        Descriptor socket = listing_.accept();
        if (!socket) { // As when there are no descriptors left, which must not spin.
            wait_for(inbox_->descriptor(), POLLIN, Clock::now() + std::chrono::milliseconds(50));
        } else if (guests_.size() < most_guests) {
            int number = 1;
            while (guests_.contains(number)) {
                ++number;
            }
            guests_.emplace(number, Guest{Channel(std::move(socket)), ++serial_});
        }
    }

    /// False if the guest has gone, or has to.
    bool hear(int number, Guest& guest) {
        try {
            guest.channel.flush();
            while (const auto bytes = guest.channel.receive()) {
                take(number, guest, bytes->empty() ? Message{} : Message::unpack(*bytes));
            }
            if (guest.channel.queued_bytes() > most_unread_bytes) {
                fail("it reads no replies");
            }
            if (!guest.channel.closed()) {
                return true;
            }
        } catch (const std::exception& error) {
            log::warning("editor {} was disconnected: {}", number, error.what());
        }
        for (const engine::RequestId id : guest.calls | std::views::values) {
            keeper_.cancel(id);
        }
        return false;
    }

    void take(int number, Guest& guest, const Message& message) {
        const std::uint64_t id = message.fields.empty() ? 0 : message.number(0);
        if (message.kind == Message::Kind::cancel) {
            if (const auto cancelled = guest.calls.extract(id)) {
                keeper_.cancel(cancelled.mapped());
            }
            return;
        }
        if (message.kind != Message::Kind::call || message.fields.size() < 3 || guest.calls.size() >= most_calls) {
            fail("it sent something other than a call, or over {} at once", most_calls);
        }
        guest.calls[id] = call(
            {std::string(message.fields.at(1)), std::string(message.fields.at(2)), fmt::format("editor {}", number)},
            [this, number, id, serial = guest.serial](const engine::Reply& reply) {
                if (const auto found = guests_.find(number); found != guests_.end() && found->second.serial == serial) {
                    found->second.calls.erase(id);
                    found->second.channel.send(
                        Message{Message::Kind::reply, {std::to_string(id), reply.json, reply.png, reply.error}}.pack());
                }
            });
    }

    Keeper& keeper_;
    engine::Listing listing_;
    std::shared_ptr<Mailbox> inbox_ = std::make_shared<Mailbox>(); ///< A reply may come after this has ended.
    std::map<int, Guest> guests_;
    std::uint64_t serial_ = 0;
    bool ended_ = false;
    std::jthread thread_;
};

Door::Door(Keeper& keeper) {
    try {
        server_ = std::make_unique<Server>(keeper);
    } catch (const Error& error) {
        log::warning("no editor can attach: {}", error.what());
    }
}

Door::~Door() = default;

} // namespace ghost::keeper
