#pragma once

#include "image/text/constants.h"

#include <memory>
#include <string>
#include <vector>

/// What passes to and from libghostlight-text.so, which holds HarfBuzz, FreeType, FriBidi and fontconfig. Only a show
/// with text loads it. Lengths are in ems.
namespace ghost::image::text {

enum class Align : std::uint8_t { center, left, right, justify };
enum class Direction : std::uint8_t { automatic, left_to_right, right_to_left };

struct Style {
    std::shared_ptr<const std::string> font; ///< A font file's bytes, in place of the family.
    std::string family;                      ///< Empty for the bundled one.
    double weight = 400;
    bool italic = false;
    std::string features;
    std::string language;
    Align align = Align::center;
    Direction direction = Direction::automatic;
    double leading = 1.2;
    double spacing = 0;

    bool operator==(const Style&) const = default;
};

struct Passage {
    std::string text;
    double width = 0; ///< At which it wraps, if above 0.

    bool operator==(const Passage&) const = default;
};

struct Copy {
    Style style;
    std::vector<Passage> passages;
};

/// A passage that has been set. It lies to the right of the origin, and below it.
struct Block {
    float width = 0; ///< Of its longest line,
    float frame = 0; ///< and of what the lines are aligned in.
    float height = 0;
    float baseline = 0; ///< How far down the first is.
    std::uint32_t lines = 0;
    vec2 high{}; ///< With the grid's `low`, it bounds all that is drawn.
    Grid grid{};
};

struct Layout {
    std::vector<Block> blocks;
    std::vector<std::uint32_t> words; ///< As constants.h describes.
    std::uint32_t missing = 0;        ///< The characters that no font has.
    std::string trouble;              ///< What could not be as it was asked for.
};

/// For one thread at a time.
class Foundry {
public:
    virtual ~Foundry() = default;
    /// Throws std::exception if it cannot be set at all.
    virtual Layout set(const Copy& copy) = 0;
};

} // namespace ghost::image::text

/// `fonts` is the folder of the bundled ones.
extern "C" ghost::image::text::Foundry* ghostlight_text_foundry(const char* fonts);
