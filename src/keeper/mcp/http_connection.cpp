#include "keeper/mcp/http_connection.hpp"

#include "base/time.hpp"
#include "keeper/mcp/message.hpp"

#include <httplib.h>

namespace ghost::keeper::mcp {
namespace {

constexpr time_t stall_seconds = 30;

HttpRequest view_of(const httplib::Request& request) {
    return {request.method, request.path, [&request](const char* name) { return request.get_header_value(name); }};
}

void fill(httplib::Response& response, HttpResponse made) {
    response.status = made.status;
    for (const auto& [name, value] : made.headers) {
        response.set_header(name, value);
    }
    if (made.events) {
        response.set_chunked_content_provider("text/event-stream",
                                              [next = std::move(made.events)](std::size_t, httplib::DataSink& sink) {
                                                  const std::optional<std::string> part = next();
                                                  if (!part) {
                                                      sink.done();
                                                  }
                                                  return !part || sink.write(part->data(), part->size());
                                              });
    } else if (!made.json.empty()) {
        response.set_content(std::move(made.json), "application/json");
    }
}

/// The library reads and writes the messages. Its own loops are not used: they wake every 10 ms for each idle
/// connection, and share a fixed pool of threads that long polls would use up.
class Connection : public httplib::Server {
public:
    Connection(int socket, const HttpHandlers& handlers) : handlers_(handlers) {
        using httplib::Request, httplib::Response;
        svr_sock_ = socket; // Without one it takes itself to be stopping, and cuts streams short.
        set_keep_alive_timeout(3600).set_keep_alive_max_count(INT_MAX).set_payload_max_length(most_request_bytes);
        set_pre_routing_handler([&handlers](const Request& request, Response& response) {
            std::optional<HttpResponse> made = handlers.screen(view_of(request));
            if (!made && request.method == "POST" && httplib::detail::expect_content(request)) {
                return HandlerResponse::Unhandled;
            }
            fill(response, made ? std::move(*made) : handlers.respond(view_of(request)));
            return HandlerResponse::Handled;
        });
        Post(".*", [&handlers](const Request& request, Response& response, const httplib::ContentReader& read) {
            HttpRequest whole = view_of(request);
            const auto keep = [&whole](const char* bytes, std::size_t size) {
                whole.body.append(bytes, size);
                return true;
            };
            if (read(keep)) {
                fill(response, handlers.respond(std::move(whole)));
            }
        });
        set_error_handler([](const Request&, Response& response) {
            if (response.status == httplib::PayloadTooLarge_413) {
                fill(response, {response.status, too_large().response()});
            }
        });
        set_exception_handler([](const Request&, Response& response, const std::exception_ptr& failure) {
            try {
                std::rethrow_exception(failure);
            } catch (const std::exception& error) {
                fill(response, {500, Refusal(Code::internal_error, error.what()).response()});
            }
        });
        set_post_routing_handler([this](const Request&, const Response& response) {
            closing_ = response.get_header_value("Connection") == "close";
        });
    }

    void serve() {
        const timeval limit{stall_seconds, 0};
        setsockopt(svr_sock_, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
        httplib::detail::SocketStream stream(svr_sock_, stall_seconds, 0, stall_seconds, 0);
        const auto whole_replies = [](httplib::Request& request) { request.ranges.clear(); };
        for (bool closed = false; !closed && !closing_;) {
            if ((!stream.is_readable() && !handlers_.wait()) ||
                !process_request(stream, "", 0, "", 0, false, closed, whole_replies)) {
                return;
            }
        }
        // Closing with bytes unread would reset the connection, and the client could lose the reply.
        shutdown(svr_sock_, SHUT_WR);
        const auto deadline = Clock::now() + std::chrono::seconds(stall_seconds);
        std::array<char, 65536> ignored;
        while (Clock::now() < deadline && handlers_.wait() && recv(svr_sock_, ignored.data(), ignored.size(), 0) > 0) {
        }
    }

private:
    const HttpHandlers& handlers_;
    bool closing_ = false;
};

} // namespace

void serve_connection(int socket, const HttpHandlers& handlers) { Connection(socket, handlers).serve(); }

} // namespace ghost::keeper::mcp
