#include "nodes/scripts/lua/variables.hpp"

#include "base/hash.hpp"
#include "nodes/scripts/lua/library.hpp"

#include <bit>
#include <set>

namespace ghost::nodes::lua {
namespace {

class Surveyor {
public:
    explicit Surveyor(lua_State* lua) : lua_(lua) {}

    Variables run() && {
        lua_pushglobaltable(lua_);
        seen_.insert(lua_topointer(lua_, -1));
        for (lua_pushnil(lua_); lua_next(lua_, -2) != 0;) {
            note(text_at(lua_, -2), 0);
        }
        lua_pop(lua_, 1);
        return std::move(variables_);
    }

private:
    /// These pop the value.
    void note(std::string_view name, int depth) {
        left_ = most_values;
        const std::uint64_t value = digest(depth);
        variables_[std::string(name)] += value;
    }

    std::uint64_t digest(int depth) {
        constexpr int deepest = 8;
        std::uint64_t sum =
            hash(text_at(lua_, -1), std::bit_cast<std::uint64_t>(lua_tonumber(lua_, -1))) + lua_toboolean(lua_, -1);
        const bool opens = (lua_istable(lua_, -1) || lua_isfunction(lua_, -1)) && depth < deepest &&
                           seen_.size() < most_values && seen_.insert(lua_topointer(lua_, -1)).second;
        const int top = lua_gettop(lua_);
        lua_checkstack(lua_, 4);
        if (opens && lua_istable(lua_, -1)) {
            sum += lua_rawlen(lua_, -1);
            for (lua_pushnil(lua_); left_-- > 0 && lua_next(lua_, top) != 0;) {
                sum += digest(depth + 1);
            }
        } else if (opens && lua_iscfunction(lua_, -1) == 0) {
            for (int index = 1; const char* name = lua_getupvalue(lua_, top, index); ++index) {
                note(name, depth + 1);
            }
        }
        lua_settop(lua_, top - 1);
        return sum;
    }

    static constexpr int most_values = 1000; ///< For each variable, and of tables and functions in all.

    lua_State* lua_;
    Variables variables_;
    std::set<const void*> seen_;
    int left_ = 0;
};

} // namespace

Variables survey_variables(lua_State* lua) { return Surveyor(lua).run(); }

} // namespace ghost::nodes::lua
