#include "engine/paging.hpp"

#include "engine/request.hpp"
#include "show/json_text.hpp"

#include <fmt/format.h>

namespace ghost::engine {
namespace {

namespace text = show::json;

void append_member(std::string& page, const text::Member& member) {
    page += page.size() > 1 ? "," : "";
    page.append(member.key).append(member.key.empty() ? "" : ":").append(member.value);
}

/// Sets `next` to the first member that is left out, if any is.
std::string page_of(std::string_view value, std::size_t offset, std::size_t room, std::optional<std::size_t>& next) {
    if (offset == 0 && value.size() <= room) {
        return std::string(value);
    }
    if (!text::is_object(value) && !text::is_array(value)) {
        fail("the value has no members to page through, and {}",
             offset == 0 ? "is too large to send" : "so takes no offset");
    }
    const std::vector<text::Member> members = text::members(value);
    std::string page(1, value.front());
    for (std::size_t index = offset; index < members.size() && !next; ++index) {
        if (page.size() + members[index].key.size() + members[index].value.size() <= room) {
            append_member(page, members[index]);
        } else if (index == offset) {
            fail("member {} {} is too large for one reply; ask for it by its own path, and go on from offset {}", index,
                 text::excerpt(members[index].key), index + 1);
        } else {
            next = index;
        }
    }
    return page + value.back();
}

} // namespace

std::string page_of_show(const OpenShow& show, std::string_view pointer, std::size_t offset) {
    const std::string whole = show::value_at(show.document(), pointer);
    constexpr std::size_t room = most_reply_bytes - 256;
    std::optional<std::size_t> next;
    std::string value;
    if (pointer.empty() && (offset != 0 || whole.size() > room)) { // Each page is a show with some of the nodes.
        const std::vector<text::Member> members = text::members(whole);
        const std::string_view nodes = text::find(members, "nodes");
        const std::size_t rest = whole.size() - nodes.size();
        if (rest > room / 2) {
            fail("the show's settings are too large for one reply; ask for /nodes and the others by their own paths");
        }
        value = whole.substr(0, nodes.data() - whole.data()) + page_of(nodes, offset, room - rest, next) +
                whole.substr(nodes.data() + nodes.size() - whole.data());
    } else {
        value = page_of(whole, offset, room, next);
    }
    return fmt::format(R"({{"value":{},"revision":{}{}}})", value, show.revision(),
                       next ? fmt::format(R"(,"next_offset":{})", *next) : "");
}

} // namespace ghost::engine
