#pragma once

#include "shader/effect.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>

namespace ghost::test {

constexpr Rgba green{0, 255, 0, 255};

/// Matches a pixel within one level.
testing::Matcher<Rgba> is_near(Rgba wanted);

/// A folder of shaders, and the ways to run them.
class Dialects : public testing::Test {
protected:
    /// A shader that gives green if all is well.
    struct Case {
        std::string file;
        std::string text;
        std::string inputs; ///< Members of its node's "inputs". The node "quad" can be wired.
    };

    /// Writes quad.png, 8 by 8: red and green above, blue and white below.
    Dialects();

    /// The frames of `ghostlight render --alpha`, at 8 by 8 and 10 frames a second.
    std::vector<io::Picture> frames(const Case& shader, int count = 1, std::string_view type = "shader.pixel") const;
    io::Picture picture(const Case& shader) const { return std::move(frames(shader)[0]); }

    /// Renders up to 12 shaders in one show, and expects the middle of each one's frame `frame` to be green.
    void expect_green(const std::vector<Case>& cases, int frame = 0) const;

    /// What `ghostlight render` says as it fails.
    std::string refusal(const Case& shader) const;

    shader::Effect load(const std::string& file, std::string_view text) const;

    Scratch folder;
};

} // namespace ghost::test
