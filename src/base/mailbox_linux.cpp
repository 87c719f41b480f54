#include "base/error.hpp"
#include "base/mailbox.hpp"

#include <sys/eventfd.h>

namespace ghost {

Mailbox::Mailbox() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!event_) {
        fail_errno("cannot make an event descriptor");
    }
}

void Mailbox::post(Work work) {
    {
        const std::scoped_lock lock(mutex_);
        posted_.push_back(std::move(work));
    }
    wake();
}

void Mailbox::wake() const { eventfd_write(event_.get(), 1); }

void Mailbox::run() {
    eventfd_t ignored = 0;
    eventfd_read(event_.get(), &ignored);
    std::vector<Work> taken;
    {
        const std::scoped_lock lock(mutex_);
        taken.swap(posted_);
    }
    for (Work& work : taken) {
        work();
    }
}

} // namespace ghost
