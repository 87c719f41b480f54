#include "base/log.hpp"
#include "keeper/keeper.hpp"
#include "keeper/mcp/exchange.hpp"
#include "keeper/mcp/transport.hpp"

#include <fcntl.h>

#include <climits>
#include <deque>

namespace ghost::keeper::mcp {
namespace {

using namespace std::chrono_literals;

// Past either of these no more requests are taken in, so a client that does not read holds up only itself.
constexpr std::size_t most_unsent_bytes = std::size_t{32} << 20;
constexpr std::size_t most_load_bytes = std::size_t{192} << 20;

/// Once the input has closed or the show has ended, how long we wait for the next byte to move.
constexpr auto grace = 3s;

class Stdio : public Transport {
public:
    explicit Stdio(Keeper& keeper)
        : keeper_(keeper), exchange_(keeper, "stdio"), output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
        if (!output_ || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
            fail_errno("cannot take standard output for MCP");
        }
        thread_ = std::jthread([this](const std::stop_token& stop) {
            try {
                serve(stop);
            } catch (const std::exception& error) {
                log::error("MCP has stopped: {}", error.what());
            }
        });
    }

private:
    void serve(const std::stop_token& stop) {
        const Mailbox alarm;
        const std::stop_callback on_stop(stop, [&] { alarm.wake(); });
        bool hung_up = false; // Known before the last of the input has been read.
        while (!stop.stop_requested()) {
            take_requests();
            send();
            const bool done = at_end_ && unread_.empty() && exchange_.load() == 0;
            const bool closing = hung_up || at_end_;
            if (done || (closing && Clock::now() >= last_moved_ + grace)) {
                keeper_.quit();
                wait_for(alarm.descriptor(), POLLIN, Clock::time_point::max());
                break;
            }
            if (has_room() && !unread_.empty()) {
                continue;
            }
            const bool reading = has_room() && !at_end_;
            const auto input_events = static_cast<short>(reading ? POLLIN : POLLRDHUP);
            std::array<pollfd, 4> watched{{{reading || !closing ? STDIN_FILENO : -1, input_events},
                                           {unsent_bytes_ < most_unsent_bytes ? exchange_.descriptor() : -1, POLLIN},
                                           {unsent_.empty() ? -1 : output_.get(), POLLOUT},
                                           {alarm.descriptor(), POLLIN}}};
            poll_until(watched, closing ? last_moved_ + grace : Clock::time_point::max());
            if (watched[0].revents != 0) {
                last_moved_ = Clock::now();
                hung_up = hung_up || !reading;
                if (reading) {
                    read_input();
                }
            }
            if (watched[1].revents != 0) {
                exchange_.run();
                collect();
            }
        }
        exchange_.run();
        collect();
        while (!unsent_.empty() && wait_for(output_.get(), POLLOUT, Clock::now() + grace)) {
            send();
        }
    }

    bool has_room() const { return unsent_bytes_ < most_unsent_bytes && exchange_.load() < most_load_bytes; }

    void read_input() {
        const ssize_t got = read(STDIN_FILENO, block_.data(), block_.size());
        at_end_ = got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN);
        unread_ = at_end_ ? "\n" : std::string_view(block_.data(), std::max<ssize_t>(got, 0));
    }

    void take_requests() {
        while (has_room() && !unread_.empty()) {
            const std::size_t end = unread_.find('\n');
            const std::string_view part = unread_.substr(0, end);
            if (!oversized_ && line_.size() + part.size() > most_request_bytes) {
                oversized_.emplace().add(std::exchange(line_, {}));
            }
            if (oversized_) {
                oversized_->add(part);
            } else {
                line_ += part;
            }
            unread_.remove_prefix(std::min(unread_.size(), part.size() + 1));
            if (end != std::string_view::npos) {
                end_line();
            }
        }
    }

    void end_line() {
        std::string line = std::exchange(line_, {});
        try {
            if (const auto finder = std::exchange(oversized_, {})) {
                queue(too_large(finder->id()).response());
            } else if (line.find_first_not_of(show::json::spaces) != std::string::npos) {
                exchange_.receive(Message(std::move(line)));
            }
        } catch (const Refusal& refusal) {
            queue(refusal.response());
        }
        collect();
    }

    void collect() {
        for (std::string& message : exchange_.take()) {
            queue(std::move(message));
        }
    }

    void queue(std::string message) { unsent_bytes_ += (unsent_.emplace_back(std::move(message)) += '\n').size(); }

    /// Others may share the open file, so it cannot be made non-blocking; but one that polls as writable takes
    /// PIPE_BUF.
    void send() {
        while (!unsent_.empty() && wait_for(output_.get(), POLLOUT, {})) {
            const std::string_view rest = std::string_view(unsent_.front()).substr(sent_);
            const ssize_t wrote = write(output_.get(), rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF));
            if (wrote < 0 && (errno == EINTR || errno == EAGAIN)) {
                return;
            }
            sent_ += wrote < 0 ? rest.size() : wrote; // With no one to read it, it is dropped.
            if (sent_ == unsent_.front().size()) {
                unsent_bytes_ -= std::exchange(sent_, 0);
                unsent_.pop_front();
            }
            last_moved_ = Clock::now();
        }
    }

    Keeper& keeper_;
    Exchange exchange_;
    Descriptor output_;
    std::array<char, 65536> block_{};
    std::string_view unread_; ///< Of `block_`.
    std::string line_;
    std::optional<IdFinder> oversized_; ///< Takes the place of `line_` once that is over the limit.
    bool at_end_ = false;
    std::deque<std::string> unsent_;
    std::size_t unsent_bytes_ = 0;
    std::size_t sent_ = 0; ///< Of the first of `unsent_`.
    Clock::time_point last_moved_;
    std::jthread thread_;
};

} // namespace

std::unique_ptr<Transport> serve_stdio(Keeper& keeper) { return std::make_unique<Stdio>(keeper); }

} // namespace ghost::keeper::mcp
