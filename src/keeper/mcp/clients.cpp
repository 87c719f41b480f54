#include "keeper/mcp/clients.hpp"

#include "keeper/keeper.hpp"
#include "keeper/mcp/token.hpp"

#include <algorithm>

namespace ghost::keeper::mcp {
namespace {

std::string session_key(const std::string& id) { return "session:" + id; }

} // namespace

Client::~Client() { keeper_.forget(name_); }

std::shared_ptr<Exchange> Client::start_exchange() {
    auto exchange = std::make_shared<Exchange>(keeper_, name_);
    const std::scoped_lock lock(mutex_);
    std::erase_if(requests_, [](const std::weak_ptr<Exchange>& request) { return request.expired(); });
    requests_.push_back(exchange);
    return exchange;
}

void Client::cancel(std::string_view id) {
    const std::scoped_lock lock(mutex_);
    for (const std::weak_ptr<Exchange>& request : requests_) {
        if (const auto exchange = request.lock()) {
            exchange->post_cancel(std::string(id));
        }
    }
}

void Client::with_subscriptions(const std::function<void(Exchange&)>& use) {
    const std::scoped_lock lock(mutex_);
    use(subscriptions_ ? *subscriptions_ : subscriptions_.emplace(keeper_, name_));
}

void Client::end() {
    with_subscriptions([this](const Exchange& subscriptions) {
        ended_ = true;
        subscriptions.wake();
    });
}

std::string Clients::start_session() {
    std::string id = random_secret();
    const std::scoped_lock lock(mutex_);
    add(session_key(id), "session " + std::to_string(++sessions_)); // Other clients see the name, so it is not the id.
    return id;
}

std::shared_ptr<Client> Clients::session(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return find(session_key(id));
}

void Clients::end_session(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    if (const auto client = find(session_key(id))) {
        client->end();
        entries_.pop_back();
    }
}

std::shared_ptr<Client> Clients::named(const std::string& name) {
    const std::string key = "http:" + name;
    const std::scoped_lock lock(mutex_);
    const auto client = find(key);
    return client ? client : add(key, key);
}

std::shared_ptr<Client> Clients::find(const std::string& key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) {
        return nullptr;
    }
    entries_.splice(entries_.end(), entries_, found);
    return found->client;
}

std::shared_ptr<Client> Clients::add(std::string key, std::string name) {
    const auto idle = std::ranges::find_if(entries_, [](const Entry& entry) { return entry.client.use_count() == 1; });
    if (entries_.size() >= most && idle != entries_.end()) {
        entries_.erase(idle);
    }
    return entries_.emplace_back(std::move(key), std::make_shared<Client>(keeper_, std::move(name))).client;
}

} // namespace ghost::keeper::mcp
