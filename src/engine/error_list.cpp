#include "engine/error_list.hpp"

namespace ghost::engine {

ErrorList::News ErrorList::replace(std::set<Entry> entries) {
    News news;
    for (const Entry& entry : entries) {
        // A running node's message may differ on every frame, which is no news.
        const bool any_message = entry.cause == Entry::Cause::running;
        const auto old = entries_.lower_bound({entry.node, entry.cause, any_message ? "" : entry.message});
        if (old == entries_.end() || old->node != entry.node || old->cause != entry.cause ||
            (!any_message && *old != entry)) {
            news.failed.push_back(entry);
        }
    }
    for (const Entry& old : entries_) {
        const auto now = entries.lower_bound({old.node});
        if ((now == entries.end() || now->node != old.node) &&
            (news.recovered.empty() || news.recovered.back() != old.node)) {
            news.recovered.push_back(old.node);
        }
    }
    entries_ = std::move(entries);
    return news;
}

} // namespace ghost::engine
