#pragma once

#include "engine/engine.hpp"
#include "output/dmx/sampler.hpp"
#include "output/projector.hpp"

namespace ghost::engine {

/// A venue, with what takes time to work out from it.
struct PreparedVenue {
    explicit PreparedVenue(output::Venue read);

    output::Venue venue;
    std::vector<std::shared_ptr<const output::Calibration>> calibrations; ///< Of the outputs that are enabled.
    std::shared_ptr<const output::dmx::Spots> spots;
};

/// Each source of a venue that the show has no image for, in words.
std::vector<std::string> missing_sources(const output::Venue& venue, const graph::Netlist& netlist);

/// Draws an engine's outputs, for windows, screenshots and `render` alike.
class Outputs {
public:
    struct Port {
        explicit Port(gpu::Gpu& gpu) : projector(gpu) {}

        output::Projector projector;
        const output::Output* settings = nullptr; ///< These two are null for the show's own window.
        const output::Sources::Source* source = nullptr;
    };

    /// `frozen` is where a freeze outlasts the engine.
    explicit Outputs(Engine& engine, SharedMemory* frozen = nullptr);
    ~Outputs();

    /// Its sources are there once the engine has next drawn.
    void set_venue(std::shared_ptr<const PreparedVenue> venue);
    const PreparedVenue& venue() const { return *venue_; }
    output::Sources& sources() { return sources_; }
    /// "" is the show's own window. Null if there is no such output, or it is not enabled.
    Port* find(std::string_view name);

    /// What the show's output.master nodes ask for, as they were last evaluated.
    const output::Master& graph_master() const { return graph_master_; }
    /// What passes have written is not to be trusted.
    void forget();
    /// Once the engine has drawn, and before the next three.
    void follow(const output::Master& master);
    /// As Projector takes it.
    double level() const { return master_.blackout ? -1 : master_.fader; }
    std::optional<output::Feed> feed(const Port& port);
    /// At this size, or at the output's own. It waits for its pipelines. Throws Error if there is no such output.
    gpu::Image draw(std::string_view name, std::optional<Size> size = {});

private:
    /// Finds the sources and the master nodes in a new program.
    void look_up();
    void read_graph();
    Size picture_size() const { return engine_.options().size.value_or(engine_.settings().size); }

    Engine& engine_;
    std::shared_ptr<const PreparedVenue> venue_;
    output::Sources sources_;
    std::map<std::string, Port, std::less<>> ports_;
    output::Master master_;
    output::Master graph_master_;
    std::vector<std::uint32_t> masters_; ///< The first output of each such node.
    std::uint64_t aimed_for_ = 0;        ///< The program that was last looked through.
};

} // namespace ghost::engine
