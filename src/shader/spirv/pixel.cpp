#include "shader/spirv/pixel.hpp"

#include "gpu/feature.hpp"
#include "shader/spirv/frame.h"

#include <algorithm>

namespace ghost::shader::spirv {
namespace {

using spv::Decoration;
using spv::StorageClass;

bool ends_invocation(const Instruction& each) { return each.op == Op::OpKill || each.op == Op::OpTerminateInvocation; }

bool has_reference(Op op) {
    return op == Op::OpImageSampleDrefImplicitLod || op == Op::OpImageSampleProjDrefImplicitLod;
}

bool has_implicit_level(Op op) {
    return op == Op::OpImageSampleImplicitLod || op == Op::OpImageSampleProjImplicitLod || has_reference(op);
}

bool needs_derivatives(const Module& module, bool mips) {
    return module.any([&](const Instruction& each) {
        return (each.op >= Op::OpDPdx && each.op <= Op::OpFwidthCoarse) || each.op == Op::OpImageQueryLod ||
               (mips && has_implicit_level(each.op));
    });
}

bool is_variable(const Instruction& each, StorageClass storage) {
    return each.op == Op::OpVariable && each.is(0, storage);
}

/// What frame.comp calls an input or output, or "" if it has no such thing.
std::string_view role_of(const Module& module, const Instruction& variable) {
    const Id type = module.pointee(variable.result);
    const Instruction& scalar = module.scalar_of(type);
    const std::uint32_t floats = scalar.op == Op::OpTypeFloat && scalar.operands[0] == 32 ? module.components(type) : 0;
    const bool first = module.decoration(variable.result, Decoration::Location) == 0U;
    if (variable.is(0, StorageClass::Output)) {
        return first && floats == 4 ? "color" : "";
    }
    if (variable.result == module.built_in(spv::BuiltIn::FragCoord)) {
        return "position";
    }
    return first && floats == 2 ? "uv" : "";
}

/// With one level, and one filter for enlarging and reducing, the level that would be chosen makes no difference.
void sample_level_0(Module& module, Instruction& sample) {
    constexpr auto bias = std::to_underlying(spv::ImageOperandsMask::Bias);
    Words& operands = sample.operands;
    const std::size_t mask = has_reference(sample.op) ? 3 : 2;
    operands.resize(std::max(operands.size(), mask + 1));
    if ((operands[mask] & bias) == 0) {
        operands.insert(operands.begin() + static_cast<std::ptrdiff_t>(mask) + 1, 0);
    }
    operands[mask] = (operands[mask] & ~bias) | std::to_underlying(spv::ImageOperandsMask::Lod);
    operands[mask + 1] = module.splat(module.intern(Op::OpTypeFloat, 0, {32}), 0);
    sample.op = static_cast<Op>(std::to_underlying(sample.op) + 1); // Each is followed by its explicit form.
}

void make_interface_private(Module& module, Frame& frame) {
    for (Instruction& each : module.globals) {
        if ((each.op != Op::OpVariable && each.op != Op::OpTypePointer) ||
            (!each.is(0, StorageClass::Input) && !each.is(0, StorageClass::Output))) {
            continue;
        }
        if (each.op == Op::OpVariable) {
            frame.replace(role_of(module, each), each.result);
            std::erase_if(module.decorations, [&](const Instruction& one) { return one.operands[0] == each.result; });
        }
        each.operands[0] = std::to_underlying(StorageClass::Private);
    }
    module.index_globals();
}

} // namespace

bool discards(const Module& fragment) {
    return fragment.any(
        [](const Instruction& each) { return ends_invocation(each) || each.op == Op::OpDemoteToHelperInvocation; });
}

bool can_be_compute(const Module& fragment, bool mips, std::uint32_t features) {
    const auto foreign = [&](const Instruction& each) {
        return (is_variable(each, StorageClass::Input) || is_variable(each, StorageClass::Output)) &&
               role_of(fragment, each).empty();
    };
    return std::ranges::none_of(fragment.globals, foreign) &&
           !fragment.any([](const Instruction& each) { return each.op == Op::OpIsHelperInvocationEXT; }) &&
           (gpu::has(features, gpu::Feature::compute_derivatives) || !needs_derivatives(fragment, mips));
}

void make_compute(Module& fragment, Frame& frame, bool mips, std::string_view put) {
    const auto set_mode = [&](spv::ExecutionMode mode, const Words& values) {
        fragment.modes.push_back({Op::OpExecutionMode, 0, 0, {fragment.entry, std::to_underlying(mode)}});
        fragment.modes.back().operands.append_range(values);
    };
    fragment.model = spv::ExecutionModel::GLCompute;
    fragment.modes.clear();
    set_mode(spv::ExecutionMode::LocalSize, {tile_width, tile_height, 1});
    if (needs_derivatives(fragment, mips)) {
        set_mode(spv::ExecutionMode::DerivativeGroupQuadsKHR, {});
        fragment.require(spv::Capability::ComputeDerivativeGroupQuadsKHR, "SPV_KHR_compute_shader_derivatives");
    }
    fragment.require(spv::Capability::StorageImageWriteWithoutFormat, "");
    make_interface_private(fragment, frame);

    const Id discard = frame.take("discard_pixel");
    fragment.rewrite([&](Instruction& each, Code& code) {
        if (!mips && has_implicit_level(each.op)) {
            sample_level_0(fragment, each);
        } else if (ends_invocation(each) || each.op == Op::OpDemoteToHelperInvocation) {
            fragment.emit(code, Op::OpFunctionCall, fragment.void_type(), {discard});
            each.op = ends_invocation(each) ? each.op : Op::OpNop;
        }
    });
    for (Function& function : fragment.functions) {
        for (Block& block : function.blocks) {
            if (ends_invocation(block.code.back())) {
                block.code.back() = fragment.return_zero(function);
            }
        }
    }
    frame.replace("put", frame.take(put));
    frame.enter_by("run_pixel");
}

} // namespace ghost::shader::spirv
