#include "base/files.hpp"
#include "base/log.hpp"
#include "gpu/gpu.hpp"
#include "image/compositor.hpp"
#include "image/text/lettering.hpp"
#include "image/text/typesetter.hpp"
#include "io/assets.hpp"
#include "nodes/drawing/drawing.hpp"
#include "nodes/images/family.hpp"
#include "nodes/services.hpp"
#include "nodes/shaders/shaders.hpp"

namespace ghost::nodes {
namespace {

using namespace images;
using namespace ghost::image::text;
using Galley = Typesetter::Galley;

enum class Anchor : std::uint8_t { middle, top, baseline, bottom };
constexpr auto aligns = std::to_array<std::string_view>({"center", "left", "right", "justify"});
constexpr auto anchors = std::to_array<std::string_view>({"middle", "top", "baseline", "bottom"});
constexpr auto directions = std::to_array<std::string_view>({"auto", "ltr", "rtl"});

constexpr std::size_t most_text_bytes = std::size_t{1} << 20;
constexpr std::size_t most_texts = std::size_t{1} << 16;

std::shared_ptr<const std::string> read_font(const std::filesystem::path& file) {
    return std::make_shared<const std::string>(read_file(file, std::size_t{256} << 20));
}

double tame(double number) { return std::isnan(number) ? 0 : std::clamp(number, -1e9, 1e9); }
double em_of(double size) { return within(size, 1e-6, 1e4); }

/// The pins that say where texts go. None of them calls for a text to be set again, but for a size that wraps.
struct Placing {
    In<Vec2> positions;
    In<double> sizes;
    In<double> rotations;
    In<Color> colors;
    In<double> widths;
    In<double> reveals;
    bool shrinks;
    Align align;
    Anchor anchor;
    double repeat;

    /// 0 if any spread is empty.
    std::size_t count(std::size_t texts) const {
        const auto [fewest, most] = std::minmax(
            {texts, positions.size(), sizes.size(), rotations.size(), colors.size(), widths.size(), reveals.size()});
        return fewest == 0 ? 0 : most;
    }

    Lettering::Line line(std::size_t index, const Layout& layout) const {
        const auto place = static_cast<std::uint32_t>(index % layout.blocks.size());
        const Block& block = layout.blocks[place];
        const double size =
            shrinks && widths[index] > 0 ? std::min(sizes[index], widths[index] / block.width) : sizes[index];
        const std::array<double, 4> lefts{block.frame / 2, 0, block.frame, block.frame / 2};
        const std::array<double, 4> downs{block.height / 2, 0, block.baseline, block.height};
        return {place,
                {tame(positions[index].x), tame(positions[index].y)},
                {lefts.at(std::to_underlying(align)), -downs.at(std::to_underlying(anchor))},
                direction(rotations[index]),
                em_of(size),
                sizes[index] > 0 ? light(colors[index]) : Color(0),
                repeat > 0 ? block.frame + within(repeat / em_of(size), 0.5, 1e9) : 0,
                within(reveals[index], 0, 1)};
    }
};

class Caption {
public:
    explicit Caption(const Context& context)
        : services_(*context.services), lettering_(services_.images.gpu()), stage_(services_.images, false) {
        galley_->node = context.key;
    }

    Style style; ///< As the pins have it.
    io::Ticket<read_font> font;

    /// Has the texts set, if anything that they depend on has changed. A live frame shows what was set before.
    void set(In<Text> texts, const Placing& placing) {
        const bool wraps = !placing.shrinks && placing.count(texts.size()) != 0;
        const std::size_t count = wraps && !all_zero(placing.widths) ? placing.count(texts.size()) : texts.size();
        std::size_t bytes = 0;
        for (std::size_t index = 0; index < count; ++index) {
            bytes += texts[index].size();
        }
        if (bytes > most_text_bytes || placing.count(count) > most_texts) {
            fail("it takes up to {} texts of {} bytes in all, and has {} of {}", most_texts, most_text_bytes,
                 placing.count(count), bytes);
        }
        await();
        if (galley_->busy || font.pending()) {
            return;
        }
        Copy& copy = galley_->copy;
        bool changed = !std::exchange(started_, true) || copy.style != style || copy.passages.size() != count;
        copy.style = style;
        copy.passages.resize(count);
        for (std::size_t index = 0; index < count; ++index) {
            const double width = wraps ? within(placing.widths[index] / em_of(placing.sizes[index]), 0, 1e6) : 0;
            if (Passage& passage = copy.passages[index]; passage.text != texts[index] || passage.width != width) {
                passage.text = texts[index];
                passage.width = width;
                changed = true;
            }
        }
        if (changed) {
            services_.text->start(galley_);
            await();
        }
    }

    void draw(const Context& context, Wire background, std::size_t texts, const Placing& placing) {
        const Layout* layout = galley_->layout.get();
        if (layout != nullptr && layout->missing != 0 && !std::exchange(warned_, true)) {
            log::warning("no font has {} of the characters of a text, which are drawn as boxes", layout->missing);
        }
        bool changed = (layout != nullptr && lettering_.set_layout(galley_->layout)) || background_ != background;
        lines_.clear();
        const std::size_t count = layout == nullptr || layout->blocks.empty() ? 0 : placing.count(texts);
        for (std::size_t index = 0; index < count; ++index) {
            const Lettering::Line line = placing.line(index, *layout);
            const Block& block = layout->blocks[line.block];
            Out<Vec2>(context.outputs[1]).push(Vec2(block.width, block.height) * line.size);
            Out<Integer>(context.outputs[2]).push(block.lines);
            if (block.grid.columns != 0 && line.color.a > 0) {
                lines_.push_back(line);
            }
        }
        changed |= lines_ != lettering_.lines;
        std::swap(lines_, lettering_.lines);
        background_ = background;
        lettering_.has_background = static_cast<bool>(background);
        if (changed) {
            stage_.paint(lettering_, {&background, 1}, {.like = background});
        }
        Out<Wire>(context.outputs[0]).push(stage_.wire());
        Out<Integer>(context.outputs[3]).push(layout == nullptr ? 0 : layout->missing);
        const std::string_view trouble = layout == nullptr ? std::string_view() : layout->trouble;
        stage_.complain(!font.error().empty() ? font.error() : (galley_->error.empty() ? trouble : galley_->error));
    }

private:
    static bool all_zero(In<double> numbers) {
        return std::ranges::none_of(std::span(numbers.view().words, numbers.size()), [](double x) { return x > 0; });
    }

    void await() {
        if (galley_->busy && services_.shaders->patient()) {
            const gpu::Waiting marked = services_.images.gpu().waiting();
            services_.text->wait();
            services_.text->collect();
        }
    }

    Services& services_;
    std::shared_ptr<Galley> galley_ = std::make_shared<Galley>();
    bool started_ = false;
    bool warned_ = false;
    std::optional<Wire> background_;
    std::vector<Lettering::Line> lines_;
    Lettering lettering_;
    ghost::image::Stage stage_;
};

} // namespace

void add_text(Registry& registry) {
    NodeType type = node(
        "image.text", "Draws a spread of texts, in any script and sharp at any size.",
        {pin::image("image").doc("What is drawn on; without it, a transparent image of the show's size"),
         string("text", "Text").may_be_empty(),
         pin::vec2("position").may_be_empty().doc("Heights from the centre, y up"),
         number("size", 0.1).range(0, 1).may_be_empty().doc("Heights: that of an em"),
         turns("rotation").may_be_empty(),
         color("color").may_be_empty(),
         number("width").range(0, 2).may_be_empty().doc("Heights: lines wrap to this, unless it is 0"),
         fraction("reveal", 1).may_be_empty().doc("How much of it shows, in reading order"),
         boolean("shrink").doc("A text that is wider than width gets smaller instead of wrapping"),
         choice("align", aligns).doc("Also which side of the text is at position"),
         choice("anchor", anchors).doc("What is at position, from top to bottom"),
         number("repeat").range(0, 2).doc("Heights: if above 0, it repeats along its line with this gap, for a ticker"),
         pin::file("font").doc("A TrueType or OpenType file, in place of family"),
         string("family").doc("A font of this machine, or serif, sans-serif or monospace. By default Open Sans"),
         number("weight", 400).range(100, 900).doc("700 is bold. A variable font takes any"),
         boolean("italic"),
         number("leading", 1.2).range(0.5, 3).doc("Ems from line to line"),
         number("spacing").range(-0.1, 1).doc("Ems between letters"),
         choice("direction", directions).doc("Of paragraphs. With auto, that of their first letter"),
         string("language").doc("Such as ja or sr, for the forms of letters that it prefers"),
         string("features").doc("Of OpenType, such as \"tnum, -liga\"")},
        {},
        [](Context& context, Wire background, In<Text> texts, In<Vec2> places, In<double> sizes, In<double> rotations,
           In<Color> tints, In<double> widths, In<double> reveals, bool shrinks, Align align, Anchor anchor,
           double repeat, Text font, Text family, double weight, bool italic, double leading, double spacing,
           Direction flow, Text language, Text features) {
            auto& caption = context.local<Caption>(context);
            const auto* bytes = caption.font.request(context.services->assets, font);
            Style& style = caption.style;
            style.font = bytes != nullptr ? *bytes : nullptr;
            style.family = family;
            style.weight = std::round(within(weight, 1, 1000));
            style.italic = italic;
            style.features = features;
            style.language = language.substr(0, 35);
            style.align = align;
            style.direction = flow;
            style.leading = within(leading, 0, 100);
            style.spacing = std::clamp(tame(spacing), -1.0, 100.0);
            const Placing placing{places, sizes, rotations, tints, widths, reveals, shrinks, align, anchor, repeat};
            caption.set(texts, placing);
            caption.draw(context, background, texts.size(), placing);
        });
    type.outputs = {out, pin::vec2("extent").doc("Heights: the width and the height of each text"), integer("lines"),
                    integer("missing").doc("How many characters no font has. They are drawn as boxes")};
    type.outputs.front().single = type.outputs.back().single = true;
    registry.add(std::move(type));
}

} // namespace ghost::nodes
