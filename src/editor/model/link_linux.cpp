#include "editor/model/link.hpp"
#include "engine/message.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>

namespace ghost::editor {

using engine::Message;

constexpr std::chrono::seconds patience(5);

Link::Link(Descriptor socket, std::function<void()> wake) : out_(std::move(socket)), wake_(std::move(wake)) {
    receiver_ = std::jthread(
        [this, in = Channel(Descriptor(fcntl(out_.descriptor(), F_DUPFD_CLOEXEC, 0)))] mutable { receive(in); });
}

Link::~Link() { shutdown(out_.descriptor(), SHUT_RDWR); }

void Link::receive(Channel& channel) {
    for (bool open = true; open;) {
        std::optional<std::pair<std::uint64_t, Reply>> reply;
        try {
            if (const auto bytes = channel.receive(Clock::time_point::max())) {
                const Message message = Message::unpack(*bytes);
                const auto field = [&](std::size_t index) { return std::string(message.fields.at(index)); };
                reply.emplace(message.number(0), Reply{field(1), field(2), field(3)});
            }
        } catch (const std::exception&) { // What is no reply ends the connection.
            reply.reset();
        }
        open = reply.has_value();
        {
            const std::scoped_lock lock(mutex_);
            closed_ = !open;
            if (reply) {
                replies_.push_back(std::move(*reply));
            }
        }
        arrived_.notify_all();
        wake_();
    }
}

std::uint64_t Link::send(std::string_view command, std::string_view arguments) {
    out_.send(Message{Message::Kind::call, {std::to_string(++last_id_), command, arguments}}.pack());
    out_.flush(Clock::now() + patience);
    return last_id_;
}

std::uint64_t Link::call(std::string_view command, std::string_view arguments, Done done) {
    const std::uint64_t id = send(command, arguments);
    waiting_[id] = std::move(done);
    return id;
}

void Link::cancel(std::uint64_t id) {
    if (waiting_.erase(id) != 0) {
        out_.send(Message{Message::Kind::cancel, {std::to_string(id)}}.pack());
    }
}

Reply Link::ask(std::string_view command, std::string_view arguments) {
    const std::uint64_t id = send(command, arguments);
    const auto find = [&] { return std::ranges::find(replies_, id, &std::pair<std::uint64_t, Reply>::first); };
    std::unique_lock lock(mutex_);
    arrived_.wait_for(lock, patience, [&] { return closed_ || find() != replies_.end(); });
    const auto found = find();
    if (found == replies_.end()) {
        return {.error = closed_ ? "the show has ended" : "the show does not answer"};
    }
    Reply reply = std::move(found->second);
    replies_.erase(found);
    return reply;
}

void Link::deliver() {
    out_.flush();
    std::unique_lock lock(mutex_);
    const auto replies = std::exchange(replies_, {});
    lock.unlock();
    for (const auto& [id, reply] : replies) {
        if (const auto waiting = waiting_.extract(id)) {
            waiting.mapped()(reply);
        }
    }
}

bool Link::closed() const {
    const std::scoped_lock lock(mutex_);
    return closed_;
}

} // namespace ghost::editor
