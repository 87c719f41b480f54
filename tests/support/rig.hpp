#pragma once

#include "graph/evaluator.hpp"
#include "graph/library.hpp"
#include "nodes/registry.hpp"

#include <string>
#include <vector>

namespace ghost::test {

/// Runs a show that has no images, in this process.
class Rig {
public:
    /// `nodes` is the JSON object that is the show's "nodes". `file` is where the show is taken to be.
    explicit Rig(std::string_view nodes, double fps = 60, std::filesystem::path file = "show.json",
                 const graph::Registry& registry = nodes::registry());

    /// Runs frames; the first is at 0 s.
    Rig& step(int frames = 1);
    /// Shows edits without running a frame.
    Rig& redraw();

    /// Sets one input to a JSON value. Returns whether the plan could stay.
    bool set(std::string_view node, std::string_view input, std::string_view json);
    /// Swaps in a plan for other nodes.
    void replace(std::string_view nodes);

    /// The elements on "node.output" or "node", with the components of vectors one after another.
    std::vector<double> numbers(std::string_view pin);
    /// Throws unless the pin holds exactly one number.
    double number(std::string_view pin);
    std::vector<std::string> strings(std::string_view pin);
    graph::Type type(std::string_view pin) const;

    /// What the linker found, then "node: message" for each node that is failing.
    std::vector<std::string> errors() const;

    graph::Evaluator& evaluator() { return *evaluator_; }

private:
    show::Document document() const;

    const graph::Registry& registry_;
    std::filesystem::path file_;
    std::string nodes_;
    double fps_;
    std::int64_t frames_ = 0;
    graph::Library library_;
    std::unique_ptr<graph::Evaluator> evaluator_;
};

} // namespace ghost::test
