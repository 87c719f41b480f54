#pragma once

#include "keeper/mcp/exchange.hpp"

#include <atomic>
#include <list>
#include <mutex>

namespace ghost::keeper::mcp {

/// One undo history over HTTP: a session, or all the requests without one that give the same name.
class Client {
public:
    Client(Keeper& keeper, std::string name) : keeper_(keeper), name_(std::move(name)) {}
    ~Client();
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    const std::string& name() const { return name_; }

    /// An exchange for one request, within reach of `cancel`.
    std::shared_ptr<Exchange> start_exchange();
    void cancel(std::string_view id);

    /// A session's subscriptions outlast its requests. `use` has their exchange to itself.
    void with_subscriptions(const std::function<void(Exchange&)>& use);

    /// Set when the session is ended, which wakes those who wait on its subscriptions.
    bool ended() const { return ended_; }
    void end();

private:
    Keeper& keeper_;
    std::string name_;
    std::mutex mutex_;
    std::vector<std::weak_ptr<Exchange>> requests_;
    std::optional<Exchange> subscriptions_;
    std::atomic<bool> ended_ = false;
};

/// The clients most lately heard from. For any thread.
class Clients {
public:
    /// Beyond this, the one unheard for longest that has no request under way is forgotten.
    static constexpr std::size_t most = 256;

    explicit Clients(Keeper& keeper) : keeper_(keeper) {}

    /// Returns the session's id.
    std::string start_session();
    /// Null if there is none.
    std::shared_ptr<Client> session(const std::string& id);
    void end_session(const std::string& id);

    std::shared_ptr<Client> named(const std::string& name);

private:
    struct Entry {
        std::string key;
        std::shared_ptr<Client> client;
    };

    std::shared_ptr<Client> find(const std::string& key);
    std::shared_ptr<Client> add(std::string key, std::string name);

    Keeper& keeper_;
    std::mutex mutex_;
    std::list<Entry> entries_; ///< The latest heard from is last.
    std::uint64_t sessions_ = 0;
};

} // namespace ghost::keeper::mcp
