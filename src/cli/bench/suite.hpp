#pragma once

#include "cli/bench/workload.hpp"

#include <glm/vec3.hpp>

/// `bench suite`: small physical scenes, each an ordinary show with an error figure.
namespace ghost::cli::bench {

/// Reads a running show's outputs, by "node.output".
class Probe {
public:
    explicit Probe(engine::Engine& engine) : engine_(engine) {}

    std::vector<double> numbers(std::string_view pin) const;
    std::vector<glm::dvec3> points(std::string_view pin) const;

private:
    engine::Engine& engine_;
};

struct SuiteRow {
    std::string_view name;
    double published_ms; ///< The target is half of it.
    /// Adds the nodes, and returns the wires to draw, with commas between.
    std::string (*build)(ShowText& show);
    double view;                 ///< Metres: about how large it is.
    std::string_view error_name; ///< Of the figure, which must be at most `bound`.
    double bound;
    double (*error)(const Probe& probe);
    /// If not 0, the error is that at the end, of a run of at least so many frames. Otherwise it is the worst of all.
    std::int64_t settled = 0;
};

std::span<const SuiteRow> jolt_rows();
std::span<const SuiteRow> grain_rows();

/// A JSON list of `element(0)` to `element(count - 1)`.
std::string list_of(int count, const std::function<glm::dvec3(int)>& element);

} // namespace ghost::cli::bench
