#include "keeper/mcp/exchange.hpp"

#include "base/nearest.hpp"
#include "engine/command.hpp"
#include "keeper/keeper.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ghost::keeper::mcp {
namespace {

namespace json = show::json;

constexpr std::size_t most_waiting = 64;
constexpr std::size_t short_reply_bytes = 4096;

const engine::Command& find_command(const Message& message) {
    const std::string name = message.name("name");
    const auto found = std::ranges::find(engine::commands(), name, &engine::Command::name);
    if (found == engine::commands().end()) {
        Nearest nearest(name);
        std::ranges::for_each(engine::commands(), [&](const engine::Command& one) { nearest.offer(one.name); });
        message.refuse(Code::invalid_params, fmt::format("there is no tool \"{}\"{}", name, nearest.hint()));
    }
    return *found;
}

const Resource& find_resource(const Message& message) {
    const std::string uri = message.name("uri");
    const auto found = std::ranges::find(resources, uri, &Resource::uri);
    if (found == resources.end()) {
        message.refuse(message.stateless() ? Code::invalid_params : Code::resource_not_found,
                       fmt::format("there is no resource \"{}\"", uri));
    }
    return *found;
}

std::string subscription_tag(std::string_view id) {
    return fmt::format(R"("io.modelcontextprotocol/subscriptionId":{})", id);
}

} // namespace

Exchange::~Exchange() {
    while (!open_.empty()) {
        close(open_.begin()->first);
    }
}

void Exchange::receive(const Message& message) {
    const std::string& method = message.method();
    const Asker asker{std::string(message.id()), message.stateless()};
    if (asker.id.empty()) {
        if (method == "notifications/cancelled") {
            close(std::string(message.parameter("requestId")));
        }
    } else if (open_.contains(asker.id)) {
        message.refuse(Code::invalid_request, "a request with this id is still under way");
    } else if (method == "tools/call") {
        call_tool(message, asker);
    } else if (method == "tools/list") {
        answer_cacheable(asker, tools_result());
    } else if (method == "resources/list") {
        answer_cacheable(asker, resources_result());
    } else if (method == "resources/templates/list") {
        answer_cacheable(asker, R"("resourceTemplates":[])");
    } else if (method == "resources/read") {
        read_resource(message, asker);
    } else if (method == "ping") {
        answer(asker, "");
    } else if (method == "server/discover" && asker.stateless) {
        answer_cacheable(asker, discover_result());
    } else if (method == "subscriptions/listen" && asker.stateless) {
        listen(message);
    } else if (method == "initialize" && !asker.stateless) {
        answer(asker, initialize_result(message.name("protocolVersion")));
    } else if (method == "resources/subscribe" && !asker.stateless) {
        const Resource& resource = find_resource(message);
        if (const std::string key(resource.uri); !open_.contains(key)) {
            open(message, key, 0);
            watch({&resource, key, false});
        }
        answer(asker, "");
    } else if (method == "resources/unsubscribe" && !asker.stateless) {
        close(std::string(find_resource(message).uri));
        answer(asker, "");
    } else {
        message.refuse(Code::method_not_found, fmt::format("there is no method \"{}\"", method));
    }
}

void Exchange::post_cancel(std::string id) {
    replies_->post([this, id = std::move(id)] { close(id); });
}

void Exchange::call_tool(const Message& message, const Asker& asker) {
    const engine::Command& command = find_command(message);
    const std::string_view arguments = message.parameter("arguments");
    const bool reads = command.effect == engine::Command::Effect::reads;
    const bool waits = reads && json::number(json::find(json::members(arguments), "wait_ms")) > 0;
    open(message, asker.id, waits ? 0 : arguments.size() + (reads ? engine::most_reply_bytes : short_reply_bytes));
    call(asker.id, command.name, std::string(arguments.empty() ? "{}" : arguments), [this, asker](engine::Reply reply) {
        close(asker.id);
        answer(asker, call_result(std::move(reply)));
    });
}

void Exchange::read_resource(const Message& message, const Asker& asker) {
    const Resource& resource = find_resource(message);
    open(message, asker.id, engine::most_reply_bytes);
    call(asker.id, resource.command, "{}", [this, asker, &resource](const engine::Reply& reply) {
        close(asker.id);
        if (reply.error.empty()) {
            answer_cacheable(asker, read_result(resource, reply.json));
        } else {
            outgoing_.push_back(Refusal(Code::internal_error, reply.error, asker.id).response());
        }
    });
}

void Exchange::listen(const Message& message) {
    const std::string_view filter = message.parameter("notifications");
    if (!json::is_object(filter)) {
        message.refuse(Code::invalid_params, "\"notifications\" must be an object");
    }
    const std::string id(message.id());
    open(message, id, 0);
    const auto wanted = json::members(json::find(json::members(filter), "resourceSubscriptions"));
    std::vector<std::string> agreed;
    for (const Resource& resource : resources) {
        const std::string uri = fmt::format("\"{}\"", resource.uri);
        if (std::ranges::any_of(wanted, [&](const json::Member& one) { return json::equal(one.value, uri); })) {
            agreed.push_back(uri);
            watch({&resource, id, true});
        }
    }
    const std::string list = fmt::format(R"("resourceSubscriptions":[{}])", fmt::join(agreed, ","));
    notify("notifications/subscriptions/acknowledged",
           fmt::format(R"("notifications":{{{}}})", agreed.empty() ? "" : list), id);
}

void Exchange::watch(const Watch& what, std::optional<std::string> after) {
    // Asked for what follows a number that it has not reached, a feed gives its latest number and no items.
    std::string arguments = after ? fmt::format(R"({{"after":{},"wait_ms":3600000}})", *after)
                                  : fmt::format(R"({{"after":{}}})", engine::Parameter{}.most);
    call(what.key, what.resource->feed, std::move(arguments),
         [this, what, after = std::move(after)](const engine::Reply& reply) {
             if (!reply.error.empty()) { // The show has ended.
                 close(what.key);
                 if (what.stateless) {
                     answer({what.key, true}, "", "," + subscription_tag(what.key));
                 }
                 return;
             }
             const std::string latest(json::find(json::members(reply.json), what.resource->counter));
             if (after && latest != *after) {
                 notify("notifications/resources/updated", fmt::format(R"("uri":"{}")", what.resource->uri),
                        what.stateless ? what.key : "");
             }
             watch(what, latest);
         });
}

void Exchange::open(const Message& message, const std::string& key, std::size_t load) {
    if (load == 0 && waiting_ == most_waiting) {
        message.refuse(Code::invalid_request,
                       fmt::format("a client may have at most {} long polls and subscriptions at once", most_waiting));
    }
    open_[key].load = load;
    load_ += load;
    waiting_ += load == 0 ? 1 : 0;
}

void Exchange::close(const std::string& key) {
    if (const auto closed = open_.extract(key)) {
        load_ -= closed.mapped().load;
        waiting_ -= closed.mapped().load == 0 ? 1 : 0;
        for (const std::uint64_t number : closed.mapped().calls) {
            keeper_.cancel(calls_.extract(number).mapped());
        }
    }
}

void Exchange::call(const std::string& key, std::string_view command, std::string arguments,
                    std::function<void(engine::Reply)> then) {
    const std::uint64_t number = ++last_call_;
    open_.at(key).calls.insert(number);
    auto deliver = [this, key, number, then = std::move(then)](engine::Reply reply) {
        if (calls_.erase(number) != 0) {
            open_.at(key).calls.erase(number);
            then(std::move(reply));
        }
    };
    calls_[number] = keeper_.call({std::string(command), std::move(arguments), client_, most_png_bytes,
                                   [replies = replies_, deliver = std::move(deliver)](engine::Reply reply) {
                                       replies->post(std::bind_front(deliver, std::move(reply)));
                                   }});
}

void Exchange::answer(const Asker& asker, std::string_view members, std::string_view metadata) {
    std::string head;
    if (asker.stateless) {
        head = fmt::format(R"("resultType":"complete","_meta":{{"io.modelcontextprotocol/serverInfo":{}{}}}{})",
                           server_info(), metadata, members.empty() ? "" : ",");
    }
    outgoing_.push_back(fmt::format(R"({{"jsonrpc":"2.0","id":{},"result":{{{}{}}}}})", asker.id, head, members));
}

void Exchange::answer_cacheable(const Asker& asker, const std::string& members) {
    // Never fresh: the show changes, and the next host on this port may be another version.
    answer(asker, asker.stateless ? R"("ttlMs":0,"cacheScope":"private",)" + members : members);
}

void Exchange::notify(std::string_view method, const std::string& members, std::string_view subscription) {
    const std::string tag = subscription.empty() ? "" : R"(,"_meta":{)" + subscription_tag(subscription) + "}";
    outgoing_.push_back(fmt::format(R"({{"jsonrpc":"2.0","method":"{}","params":{{{}{}}}}})", method, members, tag));
}

} // namespace ghost::keeper::mcp
