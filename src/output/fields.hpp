#pragma once

#include "output/venue.hpp"
#include "show/json_text.hpp"

#include <span>

namespace ghost::output {

/// One object of a venue file. A key that is absent leaves its target alone, and a fault throws show::Unreadable.
class Fields {
public:
    using Keys = std::initializer_list<std::string_view>;

    /// `path` is the object's JSON Pointer. With no `known` keys, any is let in.
    Fields(show::Source& source, std::string_view value, std::string path, Keys known);

    /// Empty if it is absent.
    std::string_view operator[](std::string_view key) const { return show::json::find(members_, key); }
    bool has(std::string_view key) const { return !(*this)[key].empty(); }
    const std::vector<show::json::Member>& members() const { return members_; }

    /// The object under a key, which is empty if the key is absent.
    Fields object(std::string_view key, Keys known) const;
    /// One of `members`.
    Fields member(const show::json::Member& member, Keys known) const;
    /// The objects of a list.
    std::vector<Fields> list(std::string_view key, Keys known) const;

    void flag(std::string_view key, bool& target) const;
    void text(std::string_view key, std::string& target) const;
    void number(std::string_view key, float& target, double low, double high) const;
    void whole(std::string_view key, std::uint32_t& target, std::uint32_t low, std::uint32_t high) const;
    /// A list of exactly so many. `shape` says what they are, as in "[x, y]".
    bool numbers(std::string_view key, std::span<float> target, double low, double high, std::string_view shape) const;
    std::optional<glm::ivec2> pair(std::string_view key, int low, int high, std::string_view shape) const;
    std::vector<Point> points(std::string_view key, std::size_t least, std::size_t most) const;
    void quad(std::string_view key, Quad& target) const;

    /// For the value under a key, or for the object if there is none.
    [[noreturn]] void refuse(std::string_view key, std::string_view message) const;
    [[noreturn]] void expect(std::string_view key, std::string_view wanted) const;

private:
    show::Source* source_;
    std::string_view value_;
    std::string path_;
    std::vector<show::json::Member> members_;
};

/// Reads "fixtures" and "dmx".
void read_fixtures(const Fields& root, Venue& venue);

} // namespace ghost::output
