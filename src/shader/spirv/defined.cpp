#include "shader/spirv/defined.hpp"

#include "base/error.hpp"

#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace ghost::shader::spirv {
namespace {

/// What a function does with one of its variables.
struct Use {
    const Block* set_in = nullptr; ///< The block of a store of all of it that comes before any other use.
    bool seen = false;
    bool maybe_unset = false;
    bool written = false; ///< By the function's own code.
    std::uint32_t calls = 0;
};

std::map<Id, Use> find_uses(const Function& function) {
    std::map<Id, Use> uses;
    for (const Block& block : function.blocks) {
        for (const Instruction& each : block.code) {
            if (each.op == Op::OpVariable && each.operands.size() == 1) {
                uses[each.result];
            }
            for (std::size_t operand = 0; operand < each.operands.size(); ++operand) {
                const auto found = uses.find(each.operands[operand]);
                if (found == uses.end() || !each.is_id(operand)) {
                    continue;
                }
                Use& use = found->second;
                if (!std::exchange(use.seen, true) && each.op == Op::OpStore) {
                    use.set_in = &block;
                }
                use.maybe_unset |= use.set_in != &block && use.set_in != &function.blocks.front();
                use.written |= each.op != Op::OpLoad && each.op != Op::OpFunctionCall;
                use.calls += each.op == Op::OpFunctionCall ? 1 : 0;
            }
        }
    }
    return uses;
}

void start_function_at_zero(Module& module, Function& function) {
    const std::map<Id, Use> uses = find_uses(function);
    for (Block& block : function.blocks) {
        for (Instruction& each : std::exchange(block.code, {})) {
            if (each.op == Op::OpVariable && uses.contains(each.result) && uses.at(each.result).maybe_unset) {
                each.operands.push_back(module.null(module.pointee(each.result)));
            } else if (each.op == Op::OpUndef) {
                each = {Op::OpCopyObject, each.type, each.result, {module.null(each.type)}};
            } else if (each.op == Op::OpUnreachable) {
                each = module.return_zero(function);
            } else if (each.op == Op::OpFunctionCall) {
                // glslang passes an `out` parameter in a variable that only that call writes.
                for (const Id argument : each.operands) {
                    const auto use = uses.find(argument);
                    if (use != uses.end() && !use->second.written && use->second.calls == 1) {
                        block.code.push_back({Op::OpStore, 0, 0, {argument, module.null(module.pointee(argument))}});
                    }
                }
            }
            block.code.push_back(std::move(each));
        }
    }
}

/// The bits of a 32-bit constant whose components are all the same.
std::optional<std::uint32_t> splat_bits(const Module& module, Id id) {
    const Instruction* constant = module.global(id);
    if (constant != nullptr && constant->op == Op::OpConstantComposite &&
        std::ranges::count(constant->operands, constant->operands[0]) == std::ssize(constant->operands)) {
        constant = module.global(constant->operands[0]);
    }
    const bool plain = constant != nullptr && constant->op == Op::OpConstant;
    return plain && module.global(constant->type)->operands[0] == 32 ? std::optional(constant->operands[0])
                                                                     : std::nullopt;
}

/// A constant of an integer type of any width.
Id integer(Module& module, Id type, std::int64_t value) {
    const Instruction& scalar = module.scalar_of(type);
    Words words{static_cast<std::uint32_t>(value)};
    if (scalar.operands[0] == 64) {
        words.push_back(static_cast<std::uint32_t>(value >> 32));
    }
    const Id one = module.intern(Op::OpConstant, scalar.result, words);
    const std::uint32_t count = module.components(type);
    return count == 1 ? one : module.intern(Op::OpConstantComposite, type, Words(count, one));
}

/// Both cases trap on a CPU: by zero, and the lowest number by -1.
void define_division(Module& module, Instruction& division, Code& code) {
    const Id dividend = division.operands[0];
    const Id divisor = division.operands[1];
    if (const auto bits = splat_bits(module, divisor); bits && *bits != 0 && *bits != UINT32_MAX) {
        return;
    }
    const Id type = module.type_of(divisor);
    const Id truth = module.bool_like(type);
    Id traps = module.emit(code, Op::OpIEqual, truth, {divisor, module.null(type)});
    if (division.op != Op::OpUDiv && division.op != Op::OpUMod) {
        const std::int64_t lowest = INT64_MIN >> (64 - module.scalar_of(type).operands[0]);
        const Id least = module.emit(code, Op::OpIEqual, truth, {dividend, integer(module, type, lowest)});
        const Id negates = module.emit(code, Op::OpIEqual, truth, {divisor, integer(module, type, -1)});
        const Id overflows = module.emit(code, Op::OpLogicalAnd, truth, {least, negates});
        traps = module.emit(code, Op::OpLogicalOr, truth, {traps, overflows});
    }
    division.operands[1] = module.emit(code, Op::OpSelect, type, {traps, integer(module, type, 1), divisor});
}

void clamp_component(Module& module, Instruction& access, Code& code) {
    Id& index = access.operands.back();
    const Id type = module.type_of(index);
    const Id last = integer(module, type, module.components(module.type_of(access.operands[0])) - 1);
    const Id truth = module.bool_like(type);
    const Id low = module.emit(code, Op::OpSLessThan, truth, {index, module.null(type)});
    const Id high = module.emit(code, Op::OpSGreaterThan, truth, {index, last});
    index = module.emit(code, Op::OpSelect, type, {high, last, index});
    index = module.emit(code, Op::OpSelect, type, {low, module.null(type), index});
}

/// The compilers of the home hosts multiply these out, and so shaders square negative numbers with `pow`.
void multiply_out(Module& module, Instruction& power, Code& code) {
    constexpr float highest = 8;
    const auto exponent = std::bit_cast<float>(splat_bits(module, power.operands[3]).value_or(0));
    if (exponent >= 1 && exponent <= highest && exponent == std::floor(exponent)) {
        const Id base = power.operands[2];
        const auto whole = static_cast<std::uint32_t>(exponent);
        Id product = base;
        for (std::uint32_t bit = std::bit_floor(whole) / 2; bit != 0; bit /= 2) {
            product = module.emit(code, Op::OpFMul, power.type, {product, product});
            product = (whole & bit) != 0 ? module.emit(code, Op::OpFMul, power.type, {product, base}) : product;
        }
        power = {Op::OpCopyObject, power.type, power.result, {product}};
    }
}

} // namespace

Spirv clamp_accesses(const Spirv& words) {
    std::string reason;
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    optimizer.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { reason += message; });
    optimizer.RegisterPass(spvtools::CreateGraphicsRobustAccessPass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Spirv clamped;
    if (!optimizer.Run(words.data(), words.size(), &clamped, options)) {
        fail("its indices cannot be kept in range: {}", reason);
    }
    return clamped;
}

void start_at_zero(Module& module) {
    // An initialiser must be declared before its variable, so the variables move to the end.
    std::vector<Instruction> variables;
    for (Instruction& each : std::exchange(module.globals, {})) {
        each.op = each.op == Op::OpUndef ? Op::OpConstantNull : each.op;
        each.op == Op::OpVariable ? variables.push_back(std::move(each)) : module.globals.push_back(std::move(each));
    }
    module.index_globals();
    for (Instruction& each : variables) {
        const Id type = module.pointee(each.result);
        // To initialise a vertex shader's block of built-ins would be to use all of them.
        const bool output = each.is(0, spv::StorageClass::Output) && module.global(type)->op != Op::OpTypeStruct;
        if (each.operands.size() == 1 && (output || each.is(0, spv::StorageClass::Private))) {
            each.operands.push_back(module.null(type));
        }
    }
    module.globals.append_range(variables);
    module.index_globals();
    for (Function& function : module.functions) {
        start_function_at_zero(module, function);
    }
}

void define_arithmetic(Module& module) {
    const auto glsl = std::ranges::find(module.imports, words_of("GLSL.std.450"), &Instruction::operands);
    const Id glsl_id = glsl != module.imports.end() ? glsl->result : 0;
    module.rewrite([&](Instruction& each, Code& code) {
        if (each.op == Op::OpUDiv || each.op == Op::OpSDiv || each.op == Op::OpUMod || each.op == Op::OpSRem ||
            each.op == Op::OpSMod) {
            define_division(module, each, code);
        } else if (each.op == Op::OpVectorExtractDynamic || each.op == Op::OpVectorInsertDynamic) {
            clamp_component(module, each, code);
        } else if (each.op == Op::OpExtInst && each.operands[0] == glsl_id && each.operands[1] == GLSLstd450Pow) {
            multiply_out(module, each, code);
        }
    });
}

} // namespace ghost::shader::spirv
