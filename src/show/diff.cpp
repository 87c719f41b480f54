#include "show/contents.hpp"
#include "show/json_text.hpp"
#include "show/operation.hpp"
#include "show/patch.hpp"

#include <algorithm>
#include <unordered_map>

namespace ghost::show {
namespace {

using Kind = Operation::Kind;

/// Each insertion or removal in a list moves the rest of it, so a list that needs more is replaced.
constexpr std::size_t most_shifts = 64;

/// A JSON object, by position and by key.
class Object {
public:
    explicit Object(std::string_view text) : members_(json::members(text)) {
        keys_.reserve(members_.size());
        for (const json::Member& member : members_) {
            const std::size_t index = keys_.size();
            indices_.emplace(keys_.emplace_back(json::unquote(member.key)), index);
        }
    }

    std::size_t size() const { return members_.size(); }
    std::string_view key(std::size_t index) const { return keys_[index]; }
    std::string_view value(std::size_t index) const { return members_[index].value; }
    std::optional<std::size_t> find(std::string_view key) const {
        const auto found = indices_.find(key);
        return found == indices_.end() ? std::nullopt : std::optional(found->second);
    }

private:
    std::vector<json::Member> members_;
    std::vector<std::string> keys_;
    std::unordered_map<std::string_view, std::size_t> indices_;
};

/// A show's nodes, in the same way.
struct Nodes {
    const NodeTable& table;

    std::size_t size() const { return table.size(); }
    std::string_view key(std::size_t index) const { return table[index].node.name; }
    std::string_view value(std::size_t index) const { return table[index].text; }
    std::optional<std::size_t> find(std::string_view key) const { return table.find(key); }
};

class Differ {
public:
    std::vector<Operation> operations;

    template <typename Keyed>
    void objects(const std::string& path, const Keyed& a, const Keyed& b) {
        std::vector<bool> shared(b.size());
        std::size_t next = 0;
        for (std::size_t index = 0; index < a.size(); ++index) {
            // Most members follow the same one on both sides, which saves looking them up.
            const auto match = next < b.size() && b.key(next) == a.key(index) ? next : b.find(a.key(index));
            if (match) {
                shared[*match] = true;
                next = *match + 1;
                values(path, a.key(index), a.value(index), b.value(*match));
            } else {
                emit(Kind::remove, path_to(path, a.key(index)));
            }
        }
        next = 0;
        for (std::size_t index = 0; index < b.size(); ++index) {
            while (next < b.size() && (next < index || !shared[next])) {
                ++next;
            }
            if (!shared[index]) {
                emit(Kind::add, path_to(path, b.key(index)), b.value(index));
                operations.back().before = next < b.size() ? std::optional<std::string>(b.key(next)) : std::nullopt;
            }
        }
    }

private:
    void emit(Kind kind, std::string path, std::string_view value = "") {
        json::write(operations.emplace_back(Operation{.kind = kind, .path = std::move(path)}).value, value);
    }

    bool same_but_for_spacing(std::string_view a, std::string_view b) {
        scratch_.clear();
        json::write(scratch_, a);
        const std::size_t length = scratch_.size();
        json::write(scratch_, b);
        return std::string_view(scratch_).substr(0, length) == std::string_view(scratch_).substr(length);
    }

    void values(const std::string& outer, std::string_view token, std::string_view a, std::string_view b) {
        if (a == b || same_but_for_spacing(a, b)) {
            return;
        }
        const std::string path = path_to(outer, token);
        if (json::is_object(a) && json::is_object(b)) {
            objects(path, Object(a), Object(b));
        } else if (json::is_array(a) && json::is_array(b) ? !arrays(path, a, b) : !json::equal(a, b)) {
            emit(Kind::replace, path, b);
        }
    }

    /// Leaves the ends that are the same, and edits the middle. Returns false if replacing the list is shorter.
    bool arrays(const std::string& path, std::string_view a_text, std::string_view b_text) {
        const auto a = json::members(a_text);
        const auto b = json::members(b_text);
        const std::size_t shorter = std::min(a.size(), b.size());
        const std::size_t shifts = std::max(a.size(), b.size()) - shorter;
        std::size_t paired = shorter;
        while (shifts > 0 && paired > 0 &&
               json::equal(a[paired - 1 + a.size() - shorter].value, b[paired - 1 + b.size() - shorter].value)) {
            --paired;
        }
        const std::size_t first = operations.size();
        const std::size_t most = 1 + (b_text.size() / (path.size() + 40)); // An operation's own text is about 40 bytes.
        for (std::size_t index = 0; index < paired && operations.size() - first <= most; ++index) {
            values(path, std::to_string(index), a[index].value, b[index].value);
        }
        if (shifts > most_shifts || operations.size() - first + shifts > most) {
            operations.resize(first);
            return false;
        }
        for (std::size_t index = paired; index < paired + shifts; ++index) {
            if (b.size() > a.size()) {
                emit(Kind::add, path_to(path, std::to_string(index)), b[index].value);
            } else {
                emit(Kind::remove, path_to(path, std::to_string(paired)));
            }
        }
        return true;
    }

    std::string scratch_;
};

} // namespace

std::string diff(const Document& a, const Document& b) {
    Differ differ;
    differ.objects("", Object(a.contents().head->text), Object(b.contents().head->text));
    differ.objects("/nodes", Nodes{a.contents().nodes}, Nodes{b.contents().nodes});
    return write_operations(differ.operations, Layout::line_each);
}

} // namespace ghost::show
