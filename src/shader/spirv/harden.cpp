#include "shader/spirv/harden.hpp"

#include "base/error.hpp"
#include "gpu/feature.hpp"
#include "shader/spirv/defined.hpp"
#include "shader/spirv/frame.h"
#include "shader/spirv/loops.hpp"
#include "shader/spirv/pixel.hpp"

#include <algorithm>

namespace ghost::shader {
namespace {

using namespace spirv;

/// A pass whose invocations do no more than this needs no deadline. Too many of them are an overload, not a runaway.
constexpr double short_shader = 512;

struct Stage {
    Module module;
    Workload workload;

    bool is_short() const { return workload.checks.empty() && workload.cost <= short_shader; }
};

Stage prepare(const Spirv& words, const HardenOptions& options) {
    Module module(words);
    refuse_unsafe(module, options.features);
    const auto indexes = [&](const Instruction& each) {
        return each.op == Op::OpAccessChain && !std::ranges::all_of(std::span(each.operands).subspan(1), [&](Id index) {
                   return module.global(index) != nullptr; // The front ends refuse a constant that is out of range.
               });
    };
    if (module.any(indexes)) {
        module = Module(clamp_accesses(words));
    }
    start_at_zero(module);
    define_arithmetic(module);
    Workload workload = weigh(module);
    return {std::move(module), std::move(workload)};
}

Id fragment_position(Module& module) {
    if (const Id own = module.built_in(spv::BuiltIn::FragCoord); own != 0) {
        return own;
    }
    const auto input = std::to_underlying(spv::StorageClass::Input);
    const Id vec4 = module.intern(Op::OpTypeVector, 0, {module.intern(Op::OpTypeFloat, 0, {32}), 4});
    const Id position = module.add_global(Op::OpVariable, module.intern(Op::OpTypePointer, 0, {input, vec4}), {input});
    module.decorations.push_back(
        {Op::OpDecorate,
         0,
         0,
         {position, std::to_underlying(spv::Decoration::BuiltIn), std::to_underlying(spv::BuiltIn::FragCoord)}});
    return position;
}

/// What decides, besides its code, what becomes of a pass.
struct Setting {
    std::string_view put;
    bool mips;
    bool crowded; ///< It may have far more invocations than a picture has pixels.
    bool writes;  ///< To storage, which lanes that only help, or have discarded, must not.
    std::uint32_t bindings;

    bool operator==(const Setting&) const = default;
};

Setting setting_of(const Effect& effect, const EffectPass& pass) {
    const auto has_mips = [](const auto& each) { return each.sampling.filter == Sampling::Filter::mipmap; };
    const bool cube = pass.target && effect.targets[*pass.target].cube;
    return {.put = !pass.target ? "put_picture" : (cube ? "put_face" : "put_flat"),
            .mips = std::ranges::any_of(pass.textures, has_mips) || std::ranges::any_of(pass.samplers, has_mips),
            .crowded =
                !pass.compute.empty() && (pass.threads[0] != 0 || (pass.workgroup[1] == 1 && !pass.covers_picture)),
            .writes = !pass.images.empty() || !pass.buffers.empty(),
            .bindings = pass.bindings};
}

/// Returns how the stage is to be guarded, and adds that to what is known of its pass.
Guard choose_guard(const Stage& stage, const Setting& setting, const HardenOptions& options, Hardened& hardened) {
    if ((stage.is_short() && !setting.crowded) || !options.deadlines) {
        return Guard::none;
    }
    hardened.guarded = true;
    hardened.unbounded |= !stage.workload.checks.empty();
    hardened.cost = std::max(hardened.cost, static_cast<std::uint32_t>(std::min(stage.workload.cost, 1e9)));
    return gpu::has(options.features, gpu::Feature::shader_clock) ? Guard::clock : Guard::count;
}

void harden_stage(EffectPass& pass, Spirv& words, const Setting& setting, const HardenOptions& options) {
    Stage stage = prepare(words, options);
    Module& module = stage.module;
    const Guard guard = choose_guard(stage, setting, options, pass.hardened);
    Frame frame(module, guard, setting.bindings);
    if (guard != Guard::none) {
        add_checks(module, frame, stage.workload);
    }
    const bool fragment = &words == &pass.fragment;
    pass.hardened.discards |= discards(module);
    if (fragment && pass.vertex.empty() && !setting.writes && can_be_compute(module, setting.mips, options.features)) {
        make_compute(module, frame, setting.mips, setting.put);
        pass.hardened.draws = true;
        pass.workgroup = {tile_width, tile_height, 1};
        pass.compute = module.assemble();
        words.clear();
        return;
    }
    if (guard != Guard::none && fragment) {
        frame.enter_by("run_fragment", fragment_position(module));
    } else if (guard != Guard::none) {
        frame.enter_by(&words == &pass.vertex ? "run_vertex"
                                              : (stage.workload.barriers ? "run_together" : "run_compute"));
    }
    words = module.assemble();
}

/// It will run inside a kernel of the engine's, among its descriptors and wherever that has a pixel to shade.
void harden_surface(EffectPass& pass, const HardenOptions& options) {
    auto [module, workload] = prepare(pass.compute, options);
    const auto is_shared = [](const Instruction& each) {
        return each.op == Op::OpVariable && each.is(0, spv::StorageClass::Workgroup);
    };
    if (workload.barriers || std::ranges::any_of(module.globals, is_shared)) {
        fail("a surface shader cannot have barriers or shared variables");
    }
    if (workload.cost > 4 * quantum) {
        fail("it takes {:.0f} operations for a pixel, and the limit of a surface shader is {}", workload.cost,
             4 * quantum);
    }
    Frame frame(module, Guard::budget, 0);
    add_checks(module, frame, workload);
    frame.enter_by("run_surface");
    pass.compute = module.assemble();
}

} // namespace

void harden(Effect& effect, const HardenOptions& options) try {
    if (effect.surface) {
        harden_surface(effect.passes[0], options);
        return;
    }
    // The passes of an ISF shader, and the faces of a cube, have the same code.
    const std::vector<EffectPass> raw = effect.passes;
    for (std::size_t index = 0; index < raw.size(); ++index) {
        EffectPass& pass = effect.passes[index];
        const Setting setting = setting_of(effect, pass);
        const auto first = std::ranges::find_if(raw, [&](const EffectPass& other) {
            return other.fragment == pass.fragment && other.vertex == pass.vertex && other.compute == pass.compute &&
                   setting_of(effect, other) == setting;
        });
        if (const EffectPass& done = effect.passes[first - raw.begin()]; &done != &pass) {
            std::tie(pass.vertex, pass.fragment, pass.compute, pass.workgroup, pass.hardened) =
                std::tie(done.vertex, done.fragment, done.compute, done.workgroup, done.hardened);
            continue;
        }
        for (Spirv* words : {&pass.compute, &pass.vertex, &pass.fragment}) {
            if (!words->empty()) {
                harden_stage(pass, *words, setting, options);
            }
        }
    }
} catch (const Error& error) {
    fail("{}: {}", options.name, error.what());
}

} // namespace ghost::shader
