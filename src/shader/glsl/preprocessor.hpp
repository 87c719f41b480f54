#pragma once

#include "shader/glsl/macros.hpp"

#include <set>

namespace ghost::shader::glsl {

/// A stage's text with its directives obeyed.
struct Unit {
    Tokens tokens;
    bool has_version = false;
    std::set<std::string> extensions;
    std::set<std::string> tested; ///< The names in every condition, even one that was skipped.
};

/// Takes what the hosts of GLSL take. #version and #line change nothing, and a file is included at most once.
class Preprocessor {
public:
    /// With `webgl2`, the text is read as Shadertoy's compiler reads it.
    Preprocessor(Sources& sources, Files& files, bool webgl2 = false);

    /// `line` is as after #define.
    void define(std::string_view line);
    bool defined(const std::string& name) const { return macros_.defined(name); }

    /// Both add to the unit, and throw Error.
    void read(std::uint32_t file, std::size_t depth = 0);
    void read_host(std::string_view text);

    Unit unit;

private:
    struct Condition {
        Place place;
        bool active = false;
        bool settled = false; ///< No later branch can be taken.
    };

    void branch(Run line, std::vector<Condition>& conditions);
    bool test(Run line);
    void obey(Run line, std::size_t depth);
    void include(Run line, std::size_t depth);
    void flush();

    Sources& sources_;
    Files& files_;
    bool webgl2_;
    Macros macros_;
    Tokens pending_; ///< Expanded as late as can be, so that a macro's arguments may span conditions.
    std::set<std::string> included_;
};

} // namespace ghost::shader::glsl
