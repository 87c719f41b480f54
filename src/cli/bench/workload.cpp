#include "cli/bench/workload.hpp"

#include "base/files.hpp"
#include "base/process.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ghost::cli::bench {

ShowText::ShowText(Size size, std::string_view output)
    : text_(fmt::format(R"({{"ghostlight": 1, "size": [{}, {}], {}"nodes": {{)", size.width, size.height,
                        output.empty() ? "" : fmt::format(R"("output": "{}", )", output))) {}

std::string ShowText::add(std::string_view name, std::string_view type, std::string_view inputs) {
    fmt::format_to(std::back_inserter(text_), "{}\n  \"{}\": {{\"type\": \"{}\", \"inputs\": {{{}}}}}",
                   text_.ends_with('{') ? "" : ",", name, type, inputs);
    return fmt::format(R"({{"from": "{}"}})", name);
}

engine::Offline run(std::string show, const Setup& setup, engine::Options options) {
    const Clock::time_point began = Clock::now();
    options.gpu = setup.gpu;
    engine::Offline offline(show::Document::parse(std::move(show), "benchmark.json"), options, began);
    offline.run(setup.frames, 0);
    return offline;
}

Pixels read_pixels(gpu::Gpu& gpu, gpu::Image image) {
    const gpu::Readback readback = gpu.read_back(image);
    gpu.submit();
    return {std::from_range, readback.wait()};
}

Pixels picture_of(engine::Offline& offline) {
    return read_pixels(offline.engine().gpu(), offline.engine().images().picture());
}

Pixels pixels_of(engine::Offline& offline, std::string_view node) {
    engine::Engine& engine = offline.engine();
    engine.redraw(engine::Patience::exact);
    return read_pixels(engine.gpu(),
                       engine.images().draw_aside(engine.wire(engine.evaluator().netlist().find_output(node))));
}

Peer run_peer(std::string_view name, const Setup& setup, std::string_view gpu, const std::filesystem::path& input) {
    const auto script =
        program_file().parent_path().parent_path() / fmt::format("share/ghostlight/bench/peers/{}.py", name);
    const Finished finished = run_process(
        {{"python3", script, "--count", fmt::to_string(setup.count), "--frames", fmt::to_string(setup.frames), "--size",
          fmt::format("{}x{}", setup.size.width, setup.size.height), "--gpu", std::string(gpu), "--input", input}},
        std::chrono::hours(1));
    if (finished.exit.code != 0) {
        fail("the peer of {} {}: {}", name, finished.exit.describe(), finished.errors);
    }
    const Json json = Json::parse(finished.output);
    return {json.at("name"), json.at("ms"), json.at("check"), finished.output};
}

} // namespace ghost::cli::bench
