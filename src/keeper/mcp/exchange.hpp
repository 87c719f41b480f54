#pragma once

#include "base/mailbox.hpp"
#include "engine/request.hpp"
#include "keeper/mcp/message.hpp"
#include "keeper/mcp/results.hpp"

#include <map>
#include <memory>
#include <set>

namespace ghost::keeper {
class Keeper;
}

namespace ghost::keeper::mcp {

/// The protocol, in every version, for the requests on one stream. It never blocks, and is for one thread at a time,
/// which calls `run` when `descriptor` is readable. What is unanswered when it is destroyed is cancelled.
class Exchange {
public:
    /// `client` names the undo history.
    Exchange(Keeper& keeper, std::string client) : keeper_(keeper), client_(std::move(client)) {}
    ~Exchange();
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;

    /// Throws Refusal.
    void receive(const Message& message);
    /// May be called from any thread. It takes effect in `run`.
    void post_cancel(std::string id);

    int descriptor() const { return replies_->descriptor(); }
    void wake() const { replies_->wake(); }
    /// Turns the keeper's replies into messages. Until it is called, a subscription holds one notice at most.
    void run() { replies_->run(); }
    /// The messages to send, each without a line break.
    std::vector<std::string> take() { return std::exchange(outgoing_, {}); }

    bool has_open_requests() const { return !open_.empty(); }
    /// The most memory, in bytes, that the requests under way can come to hold. Those that only wait count for nothing.
    std::size_t load() const { return load_; }

private:
    /// To whom a result goes, and in which form.
    struct Asker {
        std::string id;
        bool stateless;
    };
    struct Open {
        std::size_t load = 0;
        std::set<std::uint64_t> calls;
    };
    struct Watch {
        const Resource* resource;
        std::string key; ///< In `open_`: the id of a `subscriptions/listen`, or else the resource's address.
        bool stateless;
    };

    void call_tool(const Message& message, const Asker& asker);
    void read_resource(const Message& message, const Asker& asker);
    void listen(const Message& message);
    void watch(const Watch& what, std::optional<std::string> after = {});

    void open(const Message& message, const std::string& key, std::size_t load);
    void close(const std::string& key);
    /// `then` is called from `run`, unless `key` has been closed.
    void call(const std::string& key, std::string_view command, std::string arguments,
              std::function<void(engine::Reply)> then);
    void answer(const Asker& asker, std::string_view members, std::string_view metadata = {});
    void answer_cacheable(const Asker& asker, const std::string& members);
    void notify(std::string_view method, const std::string& members, std::string_view subscription);

    Keeper& keeper_;
    std::string client_;
    std::shared_ptr<Mailbox> replies_ = std::make_shared<Mailbox>(); ///< The keeper may post after we have gone.
    std::map<std::string, Open> open_;
    std::map<std::uint64_t, engine::RequestId> calls_;
    std::uint64_t last_call_ = 0;
    std::size_t load_ = 0;
    std::size_t waiting_ = 0; ///< Long polls and subscriptions.
    std::vector<std::string> outgoing_;
};

} // namespace ghost::keeper::mcp
