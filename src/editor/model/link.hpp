#pragma once

#include "base/channel.hpp"
#include "engine/request.hpp"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace ghost::editor {

using engine::Reply;

/// The connection to a show's command table. A thread of its own takes the replies in, and the rest is for one other.
class Link {
public:
    using Done = std::function<void(const Reply&)>;

    /// `wake` is called from that thread when there is something for `deliver`, or the connection has closed.
    Link(Descriptor socket, std::function<void()> wake);
    ~Link();

    /// `done` is called by `deliver`, unless the call is cancelled or the connection closes.
    std::uint64_t call(std::string_view command, std::string_view arguments, Done done);
    void cancel(std::uint64_t id);
    /// Waits for the reply, which is an error if the show takes over five seconds.
    Reply ask(std::string_view command, std::string_view arguments = "{}");

    void deliver();
    bool closed() const;

private:
    std::uint64_t send(std::string_view command, std::string_view arguments);
    void receive(Channel& channel);

    Channel out_;
    std::function<void()> wake_;
    std::map<std::uint64_t, Done> waiting_;
    std::uint64_t last_id_ = 0;
    mutable std::mutex mutex_; ///< Over the next two.
    std::deque<std::pair<std::uint64_t, Reply>> replies_;
    bool closed_ = false;
    std::condition_variable arrived_;
    std::jthread receiver_;
};

} // namespace ghost::editor
