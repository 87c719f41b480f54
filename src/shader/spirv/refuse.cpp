#define SPV_ENABLE_UTILITY_CODE // For the capabilities' names.
#include "base/error.hpp"
#include "gpu/feature.hpp"
#include "shader/spirv/defined.hpp"

#include <algorithm>

namespace ghost::shader::spirv {
namespace {

/// Of one variable that each invocation has to itself.
constexpr double most_variable_bytes = 256 << 10;

bool is_allowed(spv::Capability capability, std::uint32_t features) {
    using enum spv::Capability;
    switch (capability) {
    case Shader:
    case Matrix:
    case Int64:
    case ImageQuery:
    case ImageGatherExtended:
    case DerivativeControl:
    case SampleRateShading:
    case ClipDistance:
    case CullDistance:
    case DrawParameters:
    case StorageImageExtendedFormats:
    case StorageImageReadWithoutFormat:
    case StorageImageWriteWithoutFormat:
    case DemoteToHelperInvocation:
    case DotProduct:
    case DotProductInput4x8BitPacked:
        return true;
    case Float16:
    case Int16:
    case StorageBuffer16BitAccess:
    case UniformAndStorageBuffer16BitAccess:
        return gpu::has(features, gpu::Feature::float16);
    case Float64:
        return gpu::has(features, gpu::Feature::float64);
    default:
        return false;
    }
}

void check_capabilities(const Module& module, std::uint32_t features) {
    if (!module.memory_model.is(0, spv::AddressingModel::Logical)) {
        fail("it uses device addresses (buffer references), which could reach other nodes' memory");
    }
    for (const Instruction& each : module.capabilities) {
        if (const auto capability = static_cast<spv::Capability>(each.operands[0]); !is_allowed(capability, features)) {
            fail("it needs the SPIR-V capability {}, which shaders do not have here",
                 spv::CapabilityToString(capability));
        }
    }
}

/// Types come after those that they are made of.
std::map<Id, double> measure_types(const Module& module) {
    std::map<Id, double> bytes;
    for (const Instruction& each : module.globals) {
        double& size = bytes[each.result] = 4;
        if (each.op == Op::OpTypeVector || each.op == Op::OpTypeMatrix) {
            size = bytes[each.operands[0]] * each.operands[1];
        } else if (each.op == Op::OpTypeArray) {
            size = bytes[each.operands[0]] * module.global(each.operands[1])->operands.at(0);
        } else if (each.op == Op::OpTypeStruct) {
            size =
                std::ranges::fold_left(each.operands, 0.0, [&](double sum, Id member) { return sum + bytes[member]; });
        }
    }
    return bytes;
}

} // namespace

void refuse_unsafe(const Module& module, std::uint32_t features) {
    check_capabilities(module, features);
    const std::map<Id, double> bytes = measure_types(module);
    const auto check = [&](const Instruction& each) {
        if (each.op != Op::OpVariable) {
            return false;
        }
        const Id type = module.pointee(each.result);
        if (each.is(0, spv::StorageClass::PushConstant)) {
            fail("it has push constants; make them uniforms");
        }
        if (module.global(type)->op == Op::OpTypeArray && module.decoration(each.result, spv::Decoration::Binding)) {
            fail("it has an array of textures or blocks; declare them one by one");
        }
        const bool own = each.is(0, spv::StorageClass::Function) || each.is(0, spv::StorageClass::Private);
        if (own && bytes.at(type) > most_variable_bytes) {
            fail("it has a variable of {:.0f} KiB, and the limit is {:.0f} KiB", bytes.at(type) / 1024,
                 most_variable_bytes / 1024);
        }
        return false;
    };
    std::ranges::for_each(module.globals, check);
    module.any(check);
}

} // namespace ghost::shader::spirv
