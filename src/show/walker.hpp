#pragma once

#include "show/diagnose.hpp"
#include "show/json_text.hpp"

#include <simdjson.h>

#include <algorithm>
#include <memory_resource>
#include <unordered_set>

namespace ghost::show {

/// One pass over JSON with simdjson's On-Demand parser. That checks only what it is asked for, so every value must go
/// to `string`, `object`, `array` or `skip`. It does not say what is wrong either: on any fault `diagnose` takes over.
class Walker {
public:
    using Value = simdjson::ondemand::value;

    /// Strings with escapes are decoded into `arena`. The others are views of the source.
    Walker(Source& source, std::uint32_t depth, std::pmr::memory_resource& arena)
        : source_(source), arena_(arena), depth_(depth), depth_left_(depth) {}

    /// Calls `visit(value)` if the text is an object or array, only checks it otherwise, and returns it trimmed.
    template <typename Visit>
    std::string_view root(Visit visit) {
        const std::string_view text = source_.text();
        const std::size_t start = text.find_first_not_of(json::spaces);
        if (start == std::string_view::npos || (text[start] != '{' && text[start] != '[')) {
            diagnose(source_, depth_);
            return trimmed(&text[start], text.data() + text.size());
        }
        // A parser holds several times its largest text, so only one for small texts is kept for the next patch.
        thread_local simdjson::ondemand::parser kept;
        auto& parser = text.size() <= 65536 ? kept : parser_;
        find_escape(&text[start]);
        try {
            document_ = parser.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING);
            visit(document_.get_value().value());
            require(document_.at_end());
        } catch (const simdjson::simdjson_error& error) {
            diagnose(source_, depth_);
            source_.refuse(text.substr(start), std::string("this is not JSON: ") + error.what());
        }
        return trimmed(&text[start], text.data() + text.size());
    }

    static void require(bool right) {
        if (!right) {
            throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
        }
    }

    static const char* start(Value& value) { return value.raw_json_token().data(); }

    /// The text of a member's value that began at `from` and has just been read.
    std::string_view since(const char* from) { return trimmed(from, document_.current_location()); }

    std::string_view string(Value& value) {
        const std::string_view token = value.raw_json_token();
        if (has_escape(token)) {
            return keep(value.get_string().value());
        }
        require(value.get_raw_json_string().error() == simdjson::SUCCESS);
        return token.substr(1, token.rfind('"') - 1);
    }

    /// Calls `visit(key, the key as written, value)` for each member, and checks nothing about the keys.
    template <typename Visit>
    void members(Value& value, Visit visit) {
        require(depth_left_-- > 0);
        for (auto&& result : value.get_object()) {
            require(result.error() == simdjson::SUCCESS);
            simdjson::ondemand::field& field = result.value_unsafe();
            const std::string_view written = field.escaped_key();
            visit(has_escape(written) ? keep(field.unescaped_key(false).value()) : written,
                  std::string_view(written.data() - 1, written.size() + 2), field.value());
        }
        ++depth_left_;
    }

    /// As `members`, and no key may come twice.
    template <typename Visit>
    void object(Value& value, Visit visit) {
        const std::size_t outer = keys_.size();
        members(value, [&](std::string_view key, std::string_view written, Value& member) {
            keys_.push_back(key);
            visit(key, written, member);
        });
        require(keys_.size() - outer < 2 || all_differ(std::span(keys_).subspan(outer)));
        keys_.resize(outer);
    }

    template <typename Visit>
    void array(Value& value, Visit visit) {
        require(depth_left_-- > 0);
        for (auto&& element : value.get_array()) {
            visit(element.value());
        }
        ++depth_left_;
    }

    void skip(Value& value) {
        switch (*start(value)) {
        case '{':
            return object(value, [&](std::string_view, std::string_view, Value& member) { skip(member); });
        case '[':
            return array(value, [&](Value& element) { skip(element); });
        case '"':
            string(value);
            return;
        case 't':
        case 'f':
            return require(value.get_bool().error() == simdjson::SUCCESS);
        case 'n':
            return require(value.is_null());
        default:
            return require(value.get_double().error() == simdjson::SUCCESS);
        }
    }

    /// A copy in the arena.
    template <typename Range, typename Item = Range::value_type>
    std::span<const Item> copy(const Range& items) {
        if (items.empty()) {
            return {};
        }
        Item* kept = std::pmr::polymorphic_allocator<Item>(&arena_).allocate(items.size());
        std::uninitialized_copy(items.begin(), items.end(), kept);
        return {kept, items.size()};
    }

    std::string_view keep(std::string_view text) { return std::string_view(copy(text)); }

private:
    static std::string_view trimmed(const char* from, const char* to) {
        while (json::is_space(to[-1])) {
            --to;
        }
        return {from, to};
    }

    static bool all_differ(std::span<const std::string_view> keys) {
        if (keys.size() > 24) {
            std::pmr::monotonic_buffer_resource scratch;
            return std::pmr::unordered_set<std::string_view>(keys.begin(), keys.end(), keys.size(), &scratch).size() ==
                   keys.size();
        }
        for (std::size_t index = 1; index < keys.size(); ++index) {
            if (std::ranges::contains(keys.first(index), keys[index])) {
                return false;
            }
        }
        return true;
    }

    /// Strings come in the order of the text, so one search serves all those up to the next backslash.
    bool has_escape(std::string_view string) {
        const char* end = string.data() + string.size();
        if (next_escape_ >= end) {
            return false;
        }
        find_escape(end);
        return true;
    }

    void find_escape(const char* from) {
        const std::string_view rest = source_.text().substr(from - source_.text().data());
        next_escape_ = from + std::min(rest.find('\\'), rest.size());
    }

    Source& source_;
    std::pmr::memory_resource& arena_;
    std::uint32_t depth_;
    std::uint32_t depth_left_;
    simdjson::ondemand::parser parser_;
    simdjson::ondemand::document document_;
    std::vector<std::string_view> keys_; ///< Of the objects that are open.
    const char* next_escape_ = nullptr;
};

} // namespace ghost::show
