#include "audio/listening.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ghost::test {

std::string sound_show(std::string_view nodes, std::string_view settings) {
    std::string show = fmt::format("{{'ghostlight': 1, 'size': [16, 9], {} 'nodes': {{{}}}}}", settings, nodes);
    for (std::size_t at = show.find('@'); at != std::string::npos; at = show.find('@', at)) {
        show.insert(show.find_first_of(",]}", at), "'}").replace(at, 1, "{'from': '");
    }
    std::ranges::replace(show, '\'', '"');
    return show;
}

void Listening::run(std::string_view nodes, double fps, double seconds, const std::function<void(double)>& each,
                    double start) {
    offline.reset();
    offline = std::make_unique<engine::Offline>(
        show::Document::parse(sound_show(nodes, fmt::format("'fps': {},", fps)), folder / "show.json"),
        engine::Options(), Clock::now());
    offline->run(std::llround(seconds * fps) + 1, start, [&](std::int64_t frame, bool) {
        if (each) {
            each(start + (static_cast<double>(frame) / fps));
        }
        return Clock::duration();
    });
}

std::span<const double> Listening::numbers(std::string_view pin) {
    graph::Evaluator& evaluator = offline->engine().evaluator();
    const graph::View view = evaluator.read(evaluator.netlist().find_output(pin));
    return {view.words, view.count};
}

} // namespace ghost::test
