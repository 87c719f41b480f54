#include "show/draft.hpp"

#include "base/error.hpp"
#include "base/nearest.hpp"
#include "show/json_text.hpp"

#include <charconv>
#include <list>
#include <unordered_map>
#include <utility>

namespace ghost::show {

struct Draft::Parts {
    using Members = std::list<std::pair<std::string, Draft>>;

    Members members;
    std::unordered_map<std::string_view, Members::iterator> by_key;
    std::vector<Draft> elements;

    void add(Members::iterator before, std::string key, std::string_view value) {
        const auto added = members.emplace(before, std::move(key), Draft(value));
        by_key.emplace(added->first, added);
    }
};

Draft::Draft(std::string_view text) : text_(text) {}
Draft::Draft(Draft&&) noexcept = default;
Draft& Draft::operator=(Draft&&) noexcept = default;
Draft::~Draft() = default;

bool Draft::is_object() const { return json::is_object(text_); }
bool Draft::is_array() const { return json::is_array(text_); }

std::string Draft::text() const {
    std::string out;
    write(out);
    return out;
}

Draft& Draft::at(std::span<const std::string> path) {
    return path.empty() ? *this : child(path[0]).at(path.subspan(1));
}

Draft* Draft::member(std::string_view key) {
    if (!is_object()) {
        return nullptr;
    }
    const auto found = parts().by_key.find(key);
    return found == parts_->by_key.end() ? nullptr : &found->second->second;
}

void Draft::add_member(std::string_view key, std::string_view value, const std::optional<std::string>& before) {
    if (!is_object()) {
        fail(R"("{}" cannot go inside {}, which is no object or list)", key, json::excerpt(text_));
    }
    Parts& own = parts();
    const auto next = before ? own.by_key.find(*before) : own.by_key.end();
    own.add(next == own.by_key.end() ? own.members.end() : next->second, std::string(key), value);
}

std::optional<std::string> Draft::remove_member(std::string_view key) {
    const auto next = parts().members.erase(parts().by_key.extract(key).mapped());
    return next == parts_->members.end() ? std::nullopt : std::optional(next->first);
}

std::size_t Draft::length() { return parts().elements.size(); }

std::size_t Draft::add_element(std::string_view index, std::string_view value) {
    const std::size_t place = index == "-" ? length() : position(index, length() + 1);
    parts_->elements.emplace(parts_->elements.begin() + static_cast<std::ptrdiff_t>(place), value);
    return place;
}

void Draft::remove_element(std::string_view index) {
    const auto place = static_cast<std::ptrdiff_t>(position(index, length()));
    parts_->elements.erase(parts_->elements.begin() + place);
}

Draft::Parts& Draft::parts() {
    if (!parts_) {
        parts_ = std::make_unique<Parts>();
        for (const auto& [key, value] : json::members(text_)) {
            if (key.empty()) {
                parts_->elements.emplace_back(value);
            } else {
                parts_->add(parts_->members.end(), json::unquote(key), value);
            }
        }
    }
    return *parts_;
}

Draft& Draft::child(std::string_view token) {
    if (is_array()) {
        return parts().elements[position(token, length())];
    }
    if (!is_object()) {
        fail(R"(there is no "{}" inside {}, which is no object or list)", token, json::excerpt(text_));
    }
    if (Draft* found = member(token)) {
        return *found;
    }
    Nearest nearest(token);
    for (const auto& [key, value] : parts_->members) {
        nearest.offer(key);
    }
    fail(R"(there is no "{}"{})", token, nearest.hint());
}

/// An index that is below `count`.
std::size_t Draft::position(std::string_view index, std::size_t count) {
    std::size_t place = 0;
    const auto parsed = std::from_chars(index.data(), index.data() + index.size(), place);
    if (parsed.ec != std::errc{} || parsed.ptr != index.data() + index.size() ||
        (index[0] == '0' && index.size() > 1) || place >= count) {
        fail(R"(there is no element "{}" in a list of {}, counted from 0)", index, length());
    }
    return place;
}

void Draft::write(std::string& out) const {
    if (!parts_) {
        return json::write(out, text_);
    }
    out += text_.front();
    std::string_view separator;
    for (const auto& [key, value] : parts_->members) {
        json::write_string(out += std::exchange(separator, ", "), key);
        value.write(out += ": ");
    }
    for (const Draft& element : parts_->elements) {
        element.write(out += std::exchange(separator, ", "));
    }
    out += text_.back();
}

} // namespace ghost::show
