#include "shader/spirv/trips.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

namespace ghost::shader::spirv {
namespace {

/// A 32-bit scalar or a truth value, if it is known.
using Bits = std::optional<std::uint32_t>;

/// GPUs may flush subnormal numbers, and assume that nothing is infinite.
Bits real(float value) {
    return value == 0 || std::isnormal(value) ? Bits(std::bit_cast<std::uint32_t>(value)) : std::nullopt;
}

/// Floats are never tested for equality, since a GPU's rounding may step over the value.
Bits compute(Op op, std::uint32_t a, std::uint32_t b) {
    const auto sa = static_cast<std::int32_t>(a);
    const auto sb = static_cast<std::int32_t>(b);
    const auto fa = std::bit_cast<float>(a);
    const auto fb = std::bit_cast<float>(b);
    // clang-format off
    switch (op) {
    case Op::OpIAdd: return a + b;
    case Op::OpISub: return a - b;
    case Op::OpIMul: return a * b;
    case Op::OpSNegate: return 0 - a;
    case Op::OpFAdd: return real(fa + fb);
    case Op::OpFSub: return real(fa - fb);
    case Op::OpFMul: return real(fa * fb);
    case Op::OpFDiv: return real(fa / fb);
    case Op::OpFNegate: return real(-fa);
    case Op::OpConvertSToF: return real(static_cast<float>(sa));
    case Op::OpConvertFToS: return std::abs(fa) < 0x1p31F ? Bits(static_cast<std::int32_t>(fa)) : std::nullopt;
    case Op::OpLogicalNot: return a == 0;
    case Op::OpIEqual: return a == b;
    case Op::OpINotEqual: return a != b;
    case Op::OpULessThan: return a < b;
    case Op::OpULessThanEqual: return a <= b;
    case Op::OpUGreaterThan: return a > b;
    case Op::OpUGreaterThanEqual: return a >= b;
    case Op::OpSLessThan: return sa < sb;
    case Op::OpSLessThanEqual: return sa <= sb;
    case Op::OpSGreaterThan: return sa > sb;
    case Op::OpSGreaterThanEqual: return sa >= sb;
    case Op::OpFOrdLessThan: return fa < fb;
    case Op::OpFOrdLessThanEqual: return fa <= fb;
    case Op::OpFOrdGreaterThan: return fa > fb;
    case Op::OpFOrdGreaterThanEqual: return fa >= fb;
    default: return std::nullopt;
    }
    // clang-format on
}

Bits constant(const Module& module, Id id) {
    const Instruction* found = module.global(id);
    if (found == nullptr || (found->op != Op::OpConstant && found->op != Op::OpConstantNull)) {
        return std::nullopt;
    }
    const Instruction& type = *module.global(found->type);
    if ((type.op != Op::OpTypeInt && type.op != Op::OpTypeFloat) || type.operands[0] != 32) {
        return std::nullopt;
    }
    const std::uint32_t bits = found->operands.empty() ? 0 : found->operands[0];
    return type.op == Op::OpTypeFloat ? real(std::bit_cast<float>(bits)) : bits;
}

/// A block that runs once in every whole round, and the condition on which it leaves the loop, if it has one.
struct Step {
    const Block* block;
    Id condition = 0;
    bool leaves_if = false;
};

const Block* sole_predecessor(const auto& blocks, Id label) {
    const Block* found = nullptr;
    for (const Block* block : blocks) {
        if (std::ranges::contains(block->successors(), label) && std::exchange(found, block) != nullptr) {
            return nullptr;
        }
    }
    return found;
}

/// In order: those from the header to the first choice, the one before the continue target, and those from there on.
std::vector<Step> find_steps(const Loop& loop) {
    const Id merge = loop.header->loop_merge()->operands[0];
    const Id next_round = loop.header->loop_merge()->operands[1];
    const auto block_at = [&](Id label) {
        const auto found = std::ranges::find(loop.blocks, label, &Block::label);
        return found == loop.blocks.end() ? nullptr : *found;
    };
    const auto leaves = [&](Id label) { return label == merge || block_at(label)->successors() == Words{merge}; };
    std::vector<Step> steps;
    const auto follow = [&](const Block* block) {
        while (block != nullptr && !std::ranges::contains(steps, block, &Step::block) &&
               (block == loop.header || block->loop_merge() == nullptr)) {
            Step& step = steps.emplace_back(block);
            const Instruction& last = block->code.back();
            block = last.op == Op::OpBranch ? block_at(last.operands[0]) : nullptr;
            if (last.op == Op::OpBranchConditional && leaves(last.operands[1]) != leaves(last.operands[2])) {
                step.condition = last.operands[0];
                step.leaves_if = leaves(last.operands[1]);
                block = block_at(last.operands[step.leaves_if ? 2 : 1]);
            }
        }
    };
    follow(loop.header);
    if (const Block* last = sole_predecessor(loop.blocks, next_round); last != nullptr) {
        follow(last);
    }
    follow(block_at(next_round));
    return steps;
}

} // namespace

/// The values that are known, of results and of variables.
class Trips::Run {
public:
    explicit Run(const Module& module) : module_(module) {}

    void track(Id variable, Bits value) { variables_[variable] = value; }
    void forget(Id variable) { variables_.erase(variable); }

    Bits value(Id id) const {
        const auto found = results_.find(id);
        return found != results_.end() ? found->second : constant(module_, id);
    }

    void execute(const Block& block) {
        for (const Instruction& each : block.code) {
            const auto variable = each.operands.empty() ? variables_.end() : variables_.find(each.operands[0]);
            if (each.op == Op::OpStore && variable != variables_.end()) {
                variable->second = value(each.operands[1]);
            } else if (each.op == Op::OpLoad && variable != variables_.end()) {
                results_[each.result] = variable->second;
            } else if (each.result != 0 && !each.operands.empty() && is_word(each.type)) {
                results_[each.result] = result_of(each);
            }
        }
    }

private:
    bool is_word(Id type) const {
        const Instruction& found = *module_.global(type);
        return found.op == Op::OpTypeBool ||
               ((found.op == Op::OpTypeInt || found.op == Op::OpTypeFloat) && found.operands[0] == 32);
    }

    Bits result_of(const Instruction& each) const {
        const Bits a = value(each.operands.front());
        const Bits b = value(each.operands.back());
        // Either side can settle these, as in `i < 64 && far`.
        if (each.op == Op::OpLogicalAnd && (a == 0U || b == 0U)) {
            return 0;
        }
        if (each.op == Op::OpLogicalOr && (a == 1U || b == 1U)) {
            return 1;
        }
        return a && b ? compute(each.op, *a, *b) : std::nullopt;
    }

    const Module& module_;
    std::unordered_map<Id, Bits> variables_;
    std::unordered_map<Id, Bits> results_;
};

Trips::Trips(const Module& module) : module_(module) {
    for (const Instruction& each : module.globals) {
        if (each.op == Op::OpVariable && each.is(0, spv::StorageClass::Private)) {
            variables_[each.result] = {false, each.operands.size() > 1 ? each.operands[1] : 0};
        }
    }
    for (const Function& function : module.functions) {
        for (const Block& block : function.blocks) {
            note(function, block);
        }
    }
}

void Trips::note(const Function& function, const Block& block) {
    bool called = false;
    for (const Instruction& each : block.code) {
        called |= each.op == Op::OpFunctionCall;
        if (each.op == Op::OpVariable) {
            variables_[each.result] = {true, each.operands.size() > 1 ? each.operands[1] : 0};
        }
        for (std::size_t operand = 0; operand < each.operands.size(); ++operand) {
            const auto found = variables_.find(each.operands[operand]);
            if (found == variables_.end() || !each.is_id(operand) || each.op == Op::OpLoad) {
                continue;
            }
            if (each.op != Op::OpStore || operand != 0) {
                variables_.erase(found);
                continue;
            }
            const bool begins = found->second.local || (function.head.result == module_.entry && !called);
            found->second.stores.push_back({&block, each.operands[1], begins && &block == &function.blocks.front()});
        }
    }
}

std::optional<std::uint32_t> Trips::count(const Loop& loop, std::uint32_t most) const {
    std::vector<const Block*> outside;
    for (const Block& block : loop.function->blocks) {
        if (&block < loop.header) { // A block comes before those that it dominates, and back edges after.
            outside.push_back(&block);
        }
    }
    const Block* before = sole_predecessor(outside, loop.header->label);
    if (before == nullptr) {
        return std::nullopt;
    }
    const std::vector<Step> steps = find_steps(loop);
    const auto inside = [&](const Store& store) { return std::ranges::contains(loop.blocks, store.block); };
    const auto unsteady = [&](const Store& store) {
        return inside(store) && !std::ranges::contains(steps, store.block, &Step::block);
    };

    Run run(module_);
    Words unfollowed;
    const auto track = [&](Id id, const Variable& variable) {
        const std::vector<Store>& stores = variable.stores;
        const bool fixed = stores.size() == 1 && stores[0].first;
        if (stores.empty() || (variable.local && !loop.nested && std::ranges::all_of(stores, inside))) {
            run.track(id, constant(module_, variable.initial));
        } else if (fixed || variable.local) {
            run.track(id, fixed && stores[0].block != before ? constant(module_, stores[0].value) : std::nullopt);
        }
        if (std::ranges::any_of(stores, unsteady)) {
            unfollowed.push_back(id);
        }
    };
    const auto track_loads = [&](const Block& block) {
        for (const Instruction& each : block.code) {
            if (const auto found = each.op == Op::OpLoad ? variables_.find(each.operands[0]) : variables_.end();
                found != variables_.end()) {
                track(found->first, found->second);
            }
        }
    };
    track_loads(*before);
    for (const Step& step : steps) {
        track_loads(*step.block);
    }
    run.execute(*before);
    for (const Id id : unfollowed) {
        run.forget(id);
    }

    for (std::uint32_t trips = 1; trips <= most; ++trips) {
        bool steered = false;
        for (const Step& step : steps) {
            run.execute(*step.block);
            const Bits condition = step.condition != 0 ? run.value(step.condition) : std::nullopt;
            if (condition == (step.leaves_if ? 1U : 0U)) {
                return trips;
            }
            steered |= step.condition != 0;
        }
        if (!steered) {
            break;
        }
    }
    return std::nullopt;
}

} // namespace ghost::shader::spirv
