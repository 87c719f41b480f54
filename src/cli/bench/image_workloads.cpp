#include "cli/bench/workload.hpp"
#include "gpu/bandwidth.hpp"
#include "image/blur/exact.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>

namespace ghost::cli::bench {
namespace {

double gpu_ms(const engine::Report& report) { return engine::Report::total(report.gpu_ms); }

/// A stored picture, which the frames read, moving under a transform.
std::string add_moving_image(ShowText& show, std::uint32_t seed) {
    const std::string still =
        show.add(fmt::format("still{}", seed), "image.noise",
                 fmt::format(R"("scale": 12, "octaves": 2, "contrast": 1.5, "colored": true, "seed": {})", seed));
    const std::string shift =
        show.add(fmt::format("shift{}", seed), "math.multiply",
                 fmt::format(R"("a": {{"from": "time.seconds"}}, "b": [[{}, 0.013]])", 0.02 + (0.003 * seed)));
    return show.add(fmt::format("moving{}", seed), "image.transform",
                    fmt::format(R"("image": {}, "translate": {}, "edges": "repeat")", still, shift));
}

/// Runs the show fused and unfused, and checks that both drew the same picture and that it has something in it.
std::pair<Result, engine::Report> run_both_ways(const std::string& show, const Setup& setup) {
    engine::Offline fused = run(show, setup);
    Result result{fused.report()};
    const Pixels picture = picture_of(fused);
    engine::Offline unfused = run(show, setup, {.fusion = false});
    const engine::Report baseline = unfused.report();
    const Pixels expected = picture_of(unfused);
    std::size_t differing = 0;
    std::size_t changes = 0;
    for (std::size_t at = 4; at < picture.size(); ++at) {
        differing += std::abs(std::to_integer<int>(picture[at]) - std::to_integer<int>(expected[at])) > 1 ? 1 : 0;
        changes += picture[at] != picture[at - 4] ? 1 : 0;
    }
    const auto share = [&](std::size_t count) {
        return static_cast<double>(count) / static_cast<double>(picture.size());
    };
    result.quality = {at_most("differs_from_unfused", share(differing), 1e-4),
                      at_least("detail", share(changes), 0.01)};
    return {result, baseline};
}

std::string chain_show(const Setup& setup) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> steps{{
        {"image.levels", R"("black": 0.04, "white": 0.92, "gamma": 1.1)"},
        {"image.hue", R"("hue": 0.1, "saturation": 1.1)"},
        {"image.threshold", R"("level": 0.5, "softness": 0.9)"},
        {"image.mask", R"("mask": {"from": "matte"})"},
    }};
    ShowText show(setup.size, fmt::format("n{}", setup.count - 1));
    show.add("time", "time.clock");
    show.add("matte", "image.noise", R"("octaves": 1, "contrast": 3, "seed": 9)");
    std::string wire = add_moving_image(show, 0);
    for (std::uint32_t index = 0; index < setup.count; ++index) {
        wire = show.add(fmt::format("n{}", index), steps[index % 4].first,
                        fmt::format(R"("image": {}, {})", wire, steps[index % 4].second));
    }
    return std::move(show).finish();
}

Result measure_chain(const Setup& setup) {
    auto [result, unfused] = run_both_ways(chain_show(setup), setup);
    result.targets = {{"unfused_gpu_ms", gpu_ms(unfused)},
                      at_most("share_of_unfused", gpu_ms(result.report) / gpu_ms(unfused), 0.2),
                      at_most("dispatches", result.report.dispatches_per_frame, 1)};
    return result;
}

std::string layers_show(const Setup& setup) {
    ShowText show(setup.size, setup.count == 1 ? "moving0" : fmt::format("n{}", setup.count - 1));
    show.add("time", "time.clock");
    std::string below = add_moving_image(show, 0);
    for (std::uint32_t layer = 1; layer < setup.count; ++layer) {
        const std::string above = add_moving_image(show, layer);
        below = show.add(fmt::format("n{}", layer), "image.blend",
                         fmt::format(R"("a": {}, "b": {}, "opacity": {})", below, above, 1.0 / (layer + 1)));
    }
    return std::move(show).finish();
}

Result measure_layers(const Setup& setup) {
    Result result = run_both_ways(layers_show(setup), setup).first;
    gpu::Gpu gpu(setup.gpu);
    const double copy = gpu::measure_copy_bandwidth(gpu);
    // Each layer is read once as RGBA16F, and the picture is written once as RGBA8.
    const double moved =
        static_cast<double>(setup.size.area()) * ((8.0 * setup.count) + 4) / (gpu_ms(result.report) / 1000);
    result.targets = {
        {"copy_gb_per_s", copy / 1e9}, {"gb_per_s", moved / 1e9}, at_least("share_of_copy", moved / copy, 0.7)};
    return result;
}

/// `count` is sigma.
std::string blur_show(const Setup& setup) {
    ShowText show(setup.size, "blur");
    show.add("time", "time.clock");
    const std::string sharp =
        show.add("sharp", "image.threshold", fmt::format(R"("image": {})", add_moving_image(show, 0)));
    show.add("blur", "image.blur", fmt::format(R"("image": {}, "sigma": {})", sharp, setup.count));
    return std::move(show).finish();
}

/// The red light of a node, from its 8-bit picture.
std::vector<float> light_of(engine::Offline& offline, std::string_view node) {
    const Pixels pixels = pixels_of(offline, node);
    std::vector<float> light(pixels.size() / 4);
    for (std::size_t at = 0; at < light.size(); ++at) {
        light[at] = glm::convertSRGBToLinear(glm::vec3(static_cast<float>(pixels[at * 4]) / 255)).r;
    }
    return light;
}

/// The time of the blur's own passes, without those that make its input and show its output.
double blur_ms(const engine::Report& report) {
    double ms = 0;
    for (const auto& [pass, time] : report.gpu_ms) {
        ms += pass.starts_with("blur") ? time : 0;
    }
    return ms;
}

Result run_blur(const Setup& setup) {
    engine::Offline offline = run(blur_show(setup), setup);
    Result result{offline.report()};
    const std::vector<float> exact = image::exact_blur(light_of(offline, "sharp"), setup.size, setup.count);
    const std::vector<float> drawn = light_of(offline, "blur");
    double error = 0;
    for (std::size_t at = 0; at < exact.size(); ++at) {
        error = std::max<double>(error, std::abs(drawn[at] - exact[at]));
    }
    result.quality = {at_most(fmt::format("error_at_sigma_{}", setup.count), error, 0.01)};
    return result;
}

Result measure_blur(const Setup& setup) {
    constexpr std::uint32_t most_sigma = 256; // The exact blur takes time in proportion.
    if (setup.count > most_sigma) {
        fail("the count of blur is its sigma, and is at most {}", most_sigma);
    }
    Result result = run_blur(setup);
    Setup wide = setup;
    wide.count *= 8;
    const Result widely = run_blur(wide);
    result.quality.push_back(widely.quality[0]);
    const double ms = blur_ms(result.report);
    result.targets = {{"blur_ms", ms},
                      {"wide_blur_ms", blur_ms(widely.report)},
                      at_most("wide_over_narrow", blur_ms(widely.report) / ms, 1)};
    if (setup.peers && setup.count != 8) {
        fail("the peer blurs at sigma 8 only");
    }
    if (setup.peers) {
        result.targets.push_back(
            at_most("share_of_peer", ms / result.peer.emplace(run_peer("blur", setup, result.report.gpu)).ms, 0.25));
    }
    return result;
}

} // namespace

std::span<const Workload> image_workloads() {
    static constexpr std::array<Workload, 3> all{{
        {"chain", "per-pixel nodes in a row on a moving image", 16, 600, {3840, 2160}, chain_show, measure_chain},
        {"layers", "moving layers, blended", 8, 600, {3840, 2160}, layers_show, measure_layers},
        {"blur",
         "a Gaussian blur with the count as its sigma, and with 8 times that",
         8,
         600,
         {1920, 1080},
         blur_show,
         measure_blur},
    }};
    return all;
}

} // namespace ghost::cli::bench
