#include "support/rig.hpp"

#include "base/error.hpp"
#include "graph/link.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::test {

Rig::Rig(std::string_view nodes, double fps, std::filesystem::path file, const graph::Registry& registry)
    : registry_(registry), file_(std::move(file)), fps_(fps) {
    replace(nodes);
}

show::Document Rig::document() const {
    return show::Document::parse(fmt::format(R"({{"ghostlight": 1, "nodes": {}}})", nodes_), file_);
}

Rig& Rig::step(int frames) {
    for (; frames > 0; --frames, ++frames_) {
        const double seconds = static_cast<double>(frames_) / fps_;
        evaluator_->advance({frames_, seconds, 1 / fps_, seconds * 2, 120, 2 / fps_});
        evaluator_->evaluate();
        evaluator_->hold();
    }
    return *this;
}

Rig& Rig::redraw() {
    evaluator_->evaluate();
    return *this;
}

bool Rig::set(std::string_view node, std::string_view input, std::string_view json) {
    auto nodes = nlohmann::ordered_json::parse(nodes_);
    auto& value = nodes.at(node)["inputs"][input];
    const bool was_wire = value.dump().contains("\"from\"");
    value = nlohmann::ordered_json::parse(json);
    nodes_ = nodes.dump();
    auto edit =
        was_wire || json.contains("\"from\"") ? std::nullopt : evaluator_->netlist().edit(document(), node, input);
    if (!edit) {
        replace(nodes.dump());
        return false;
    }
    evaluator_->apply(std::move(*edit));
    return true;
}

void Rig::replace(std::string_view nodes) {
    nodes_ = nodes;
    auto next = std::make_unique<graph::Evaluator>(graph::link(document(), registry_, library_), nullptr);
    if (evaluator_) {
        next->take_over(*evaluator_);
    }
    evaluator_ = std::move(next);
}

std::vector<double> Rig::numbers(std::string_view pin) {
    const graph::View view = evaluator_->read(evaluator_->netlist().find_output(pin));
    return {view.words, view.element(view.count)};
}

double Rig::number(std::string_view pin) {
    const std::vector<double> all = numbers(pin);
    if (all.size() != 1) {
        fail("{} holds {} numbers", pin, all.size());
    }
    return all[0];
}

std::vector<std::string> Rig::strings(std::string_view pin) {
    const graph::View view = evaluator_->read(evaluator_->netlist().find_output(pin));
    std::vector<std::string> all;
    for (std::size_t index = 0; view.text != nullptr && index < view.count; ++index) {
        all.emplace_back(view.string(index));
    }
    return all;
}

graph::Type Rig::type(std::string_view pin) const {
    return evaluator_->netlist().values[evaluator_->netlist().find_output(pin)].type;
}

std::vector<std::string> Rig::errors() const {
    std::vector<std::string> all;
    for (const show::Problem& problem : evaluator_->netlist().problems) {
        all.push_back(problem.text());
    }
    evaluator_->for_each_failure([&](std::uint32_t entry, std::string_view message) {
        all.push_back(fmt::format("{}: {}", evaluator_->netlist().path(entry), message));
    });
    return all;
}

} // namespace ghost::test
