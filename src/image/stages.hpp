#pragma once

#include "image/compositor.hpp"
#include "image/operator.hpp"
#include "image/painter.hpp"
#include "image/stage.hpp"

namespace ghost::image {

class Pull;
class Tap;

enum class Kind : std::uint8_t { empty, pixels, painted, texture, feedback };

/// The part of a stage's description that a plan depends on.
struct Structure {
    Kind kind = Kind::empty;
    const Operator* op = nullptr;
    Painter* painter = nullptr;
    std::vector<Wire> inputs;
    Sizing sizing;
    Size texture_size;
    Painting painting;

    bool operator==(const Structure&) const = default;
};

/// The part that may change on every frame.
struct Values {
    std::vector<std::uint32_t> words;
    std::vector<gpu::Image> textures;
    std::vector<Stop> stops;

    bool operator==(const Values&) const = default;
};

/// Counts the times that the compositor has taken in changes.
using Tick = std::uint64_t;

/// A stage's image, held between frames.
struct Kept {
    gpu::Image image;
    Form form = Form::linear;
    Tick drawn = 0;
    std::int64_t read_frame = 0;
    std::uint32_t redraws = 0; ///< How many times in a row it was out of date when it was wanted.
};

struct Record {
    Structure structure;
    Values values;
    Wire part_of;
    Extent extent;
    Kept kept;

    /// What a texture or a feedback stage gives. The latter owns it, and swaps it with the image that `writer` keeps.
    gpu::Image texture;
    Wire writer;
    Tick taken = 0; ///< When the writer drew what this feedback stage last took from it.

    Tick changed = 0;      ///< When it, or anything that it reads, last did.
    bool touched = false;  ///< Its description has changed since the last tick.
    bool restless = false; ///< Its description changes often.
    bool carried = false;  ///< Something that it reads is restless.
    std::optional<std::int64_t> touched_frame;

    bool tapped = false; ///< A Tap reads it, as it was last planned.
    bool post_effect = false;
    float scale = 1; ///< This and the next two are as it was last planned.
    bool slowed = false;
    bool bypasses = false;

    std::string error;
    bool left_out = false; ///< Because of the error.
    std::string complaint; ///< Its owner's.

    bool sheddable() const { return post_effect && (restless || carried) && !structure.inputs.empty(); }
};

/// Every stage, and what has happened to them since the compositor last looked.
class Stages {
public:
    /// A stage is restless from its second change within this many frames, until as many pass without one.
    static constexpr std::int64_t patience = 120;

    explicit Stages(gpu::Gpu& device) : gpu(device) {}

    Wire add(bool moving, Wire part_of = {});
    void remove(Wire wire);
    Record& operator[](Wire wire) { return *pool.find(wire); }

    /// Starts a description, in `structure` and `values`.
    void draft(Kind kind, const Sizing& sizing);
    /// Gives the stage the draft, and touches it if that differs.
    Wire describe(Wire wire);
    void touch(Wire wire);
    void touch_all();
    void expect_motion(Wire wire);

    /// On a frame that runs, before `touched` is cleared: works out which stages are restless.
    void count_frame();
    /// Gives every stage its extent, and forgets inputs that no longer exist.
    void resolve(Size show, Size actual);

    void set_error(Wire wire, std::string_view message);
    void complain(Wire wire, std::string_view message);
    /// Makes the stage transparent until the graph is next rewired.
    void leave_out(Wire wire, std::string_view message);
    /// The same, for a stage that found no memory or the stage that it is part of.
    void starve(Wire wire, std::string_view message);
    std::span<const StageError> errors();
    /// What the writers of feedback hold is not to be used, and the next frame draws it even if it is held.
    void distrust_writers();

    gpu::Gpu& gpu;
    const Pull* main = nullptr; ///< That which draws the output.
    Pool<StageTag, Record> pool;
    Structure structure;
    Values values;
    std::vector<Tap*> taps;
    std::vector<Wire> touched;
    std::vector<Wire> loops; ///< The feedback stages in the plan.
    std::int64_t frame = 0;  ///< How many have run.
    bool rewired = true;     ///< A structure or a size has changed.
    bool replan = true;      ///< The plan is out of date, for that or another reason.
    bool starved = false;    ///< Since they were last rewired.
    bool writers_owed = false;

private:
    void set_restless(Wire wire, Record& record, bool restless);
    void resolve_extent(Wire wire, const Extent& show);
    void set_extent(Wire wire, const Extent& followed, const Extent& show);

    enum class Progress : std::uint8_t { waiting, walking, done };
    Progress& progress(Wire wire);

    std::vector<Wire> restless_;
    std::vector<StageError> errors_;
    bool errors_changed_ = false;
    std::vector<Progress> progress_;
    std::vector<Wire> walk_;
};

} // namespace ghost::image
