#pragma once

#include "video/helper/protocol.hpp"

#include <sys/socket.h>

#include <cstring>

namespace ghost::video {

/// A job with the descriptors of its channel and its memory, on its way to the process that forks.
class Handover {
public:
    explicit Handover(Job job = {}, int channel = -1, int memory = -1) : job_(job) {
        const std::array descriptors{channel, memory};
        *CMSG_FIRSTHDR(&message_) = {CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message_)), descriptors.data(), sizeof descriptors);
    }
    Handover(const Handover&) = delete;
    Handover& operator=(const Handover&) = delete;

    bool send(int socket) const { return sendmsg(socket, &message_, MSG_NOSIGNAL) == sizeof job_; }
    bool receive(int socket) { return recvmsg(socket, &message_, 0) == sizeof job_; }

    Job job() const { return job_; }
    std::array<int, 2> descriptors() const {
        std::array descriptors{-1, -1};
        if (const cmsghdr* header = CMSG_FIRSTHDR(&message_)) {
            std::memcpy(descriptors.data(), CMSG_DATA(header), sizeof descriptors);
        }
        return descriptors;
    }

private:
    Job job_;
    iovec content_{&job_, sizeof job_};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(2 * sizeof(int))> control_{};
    msghdr message_{
        .msg_iov = &content_, .msg_iovlen = 1, .msg_control = control_.data(), .msg_controllen = control_.size()};
};

} // namespace ghost::video
