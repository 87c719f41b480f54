#include "base/log.hpp"
#include "base/process.hpp"
#include "keeper/mcp/clients.hpp"
#include "keeper/mcp/http_rules.hpp"
#include "keeper/mcp/listener.hpp"
#include "keeper/mcp/token.hpp"
#include "keeper/mcp/transport.hpp"

namespace ghost::keeper::mcp {
namespace {

using Connection = Listener::Connection;

/// Clients give up on a connection that is silent for minutes, so a slower reply becomes a stream with comments in it.
constexpr auto longest_silence = std::chrono::seconds(15);

enum class Woken : std::uint8_t { news, silence, abandoned, stopping };

Woken wait(const Connection& connection, int news, Clock::time_point deadline) {
    std::array<pollfd, 3> watched{
        {{connection.socket.get(), POLLRDHUP}, {connection.stopping, POLLIN}, {news, POLLIN}}};
    if (!poll_until(watched, deadline)) {
        return Woken::silence;
    }
    if (watched[0].revents != 0) {
        return Woken::abandoned;
    }
    return watched[1].revents != 0 ? Woken::stopping : Woken::news;
}

/// What a stream has to send now, and whether more may follow.
struct News {
    std::vector<std::string> messages;
    bool more;
};

/// `look` is called at first, and then whenever `descriptor` is readable.
HttpResponse event_stream(const Connection& connection, int descriptor, std::function<News()> look) {
    return {.headers = {{"Cache-Control", "no-cache"}, {"X-Accel-Buffering", "no"}},
            .events = [&connection, descriptor, look = std::move(look), first = true,
                       more = true] mutable -> std::optional<std::string> {
                if (!more) {
                    return std::nullopt;
                }
                const Woken woken = std::exchange(first, false)
                                        ? Woken::news
                                        : wait(connection, descriptor, Clock::now() + longest_silence);
                if (woken == Woken::abandoned) {
                    return std::nullopt;
                }
                const News news = look();
                more = news.more && woken != Woken::stopping;
                std::string events;
                for (const std::string& message : news.messages) {
                    events.append("event: message\ndata: ").append(message).append("\n\n");
                }
                return events.empty() ? ":\n\n" : events;
            }};
}

HttpResponse notifications(const Connection& connection, const std::shared_ptr<Client>& session) {
    int descriptor = -1;
    session->with_subscriptions([&](const Exchange& exchange) { descriptor = exchange.descriptor(); });
    return event_stream(connection, descriptor, [session] {
        News news{};
        session->with_subscriptions([&](Exchange& exchange) {
            if (!session->ended()) {
                exchange.run();
                news = {exchange.take(), true};
            }
        });
        return news;
    });
}

HttpResponse answer(const Connection& connection, const HttpRequest& request, const Message& message,
                    const std::shared_ptr<Client>& client) {
    const std::shared_ptr<Exchange> exchange = client->start_exchange();
    exchange->receive(message);
    const Clock::time_point deadline = request.header("Accept").contains("text/event-stream")
                                           ? Clock::now() + longest_silence
                                           : Clock::time_point::max();
    for (bool waiting = message.method() != "subscriptions/listen"; waiting && exchange->has_open_requests();) {
        waiting = wait(connection, exchange->descriptor(), deadline) == Woken::news;
        exchange->run();
    }
    if (exchange->has_open_requests()) {
        return event_stream(connection, exchange->descriptor(), [client, exchange] {
            exchange->run();
            return News{exchange->take(), exchange->has_open_requests()};
        });
    }
    std::vector<std::string> reply = exchange->take();
    return reply.empty() ? HttpResponse{202} : HttpResponse{200, std::move(reply.front())};
}

class Http : public Transport {
public:
    Http(Keeper& keeper, std::uint16_t port)
        : clients_(keeper), listener_(port, [this](Connection& connection) { serve(connection); }) {
        log::info("MCP is at http://127.0.0.1:{}/mcp with the token in {}", listener_.port(), token_file().string());
    }

private:
    void serve(Connection& connection) {
        const auto next_request = [&] {
            connection.busy = false;
            connection.used = Clock::now();
            std::array<pollfd, 2> watched{{{connection.socket.get(), POLLIN}, {connection.stopping, POLLIN}}};
            return poll_until(watched, Clock::time_point::max()) && watched[1].revents == 0;
        };
        serve_connection(connection.socket.get(), {next_request, screen, [&](HttpRequest request) {
                                                       connection.busy = true;
                                                       connection.used = Clock::now();
                                                       return respond(connection, request);
                                                   }});
    }

    HttpResponse respond(const Connection& connection, HttpRequest& request) {
        const std::string session_id = request.header("Mcp-Session-Id");
        if (request.method != "POST") {
            const auto session = clients_.session(session_id);
            if (!session) {
                return no_session();
            }
            if (request.method == "GET") {
                return notifications(connection, session);
            }
            clients_.end_session(session_id);
            return {};
        }
        bool by_status = true; // The versions with a handshake give the errors of a method with status 200.
        try {
            const Message message(std::move(request.body));
            check_headers(request, message);
            by_status = message.stateless();
            return post(connection, request, message, session_id);
        } catch (const Refusal& refusal) {
            const int status = refusal.code == Code::method_not_found ? 404 : 400;
            return {by_status ? status : 200, refusal.response()};
        }
    }

    HttpResponse post(const Connection& connection, const HttpRequest& request, const Message& message,
                      const std::string& session_id) {
        const bool starts = message.method() == "initialize" && !message.id().empty();
        const bool subscribes =
            message.method() == "resources/subscribe" || message.method() == "resources/unsubscribe";
        if (message.stateless() || starts || session_id.empty()) {
            if (subscribes && !message.stateless()) {
                return refuse(400, "subscribing needs a session; send initialize first", message.id());
            }
            const std::string name = request.header("Ghostlight-Client");
            HttpResponse response =
                answer(connection, request, message, clients_.named(name.empty() ? message.client_name() : name));
            if (starts) {
                response.headers.emplace_back("Mcp-Session-Id", clients_.start_session());
            }
            return response;
        }
        const auto session = clients_.session(session_id);
        if (!session) {
            return no_session(message.id());
        }
        if (message.method() == "notifications/cancelled") {
            session->cancel(message.parameter("requestId").substr(0, most_name_bytes));
        } else if (subscribes && !message.id().empty()) {
            HttpResponse response;
            session->with_subscriptions([&](Exchange& exchange) {
                exchange.receive(message);
                response.json = exchange.take().at(0);
            });
            return response;
        }
        return answer(connection, request, message, session);
    }

    static HttpResponse no_session(std::string_view id = {}) {
        return refuse(404, "there is no such session; send initialize to start another", id);
    }

    Clients clients_;
    Listener listener_;
};

} // namespace

std::unique_ptr<Transport> serve_http(Keeper& keeper, std::uint16_t port) {
    bearer_token(); // It is there by the time that the port opens.
    return std::make_unique<Http>(keeper, port);
}

} // namespace ghost::keeper::mcp
