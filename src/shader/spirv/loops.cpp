#include "shader/spirv/loops.hpp"

#include "base/error.hpp"
#include "shader/spirv/frame.h"
#include "shader/spirv/trips.hpp"

#include <algorithm>
#include <set>

namespace ghost::shader::spirv {
namespace {

constexpr double most_operations = 4e6;

double cost_of(const Module& module, const Instruction& each) {
    const auto within = [&](Op first, Op last) { return each.op >= first && each.op <= last; };
    if (within(Op::OpImageSampleImplicitLod, Op::OpImageWrite) || each.op == Op::OpControlBarrier) {
        return 32;
    }
    if (within(Op::OpAtomicLoad, Op::OpAtomicXor)) {
        return 256; // Those of all invocations may queue for one word.
    }
    if (each.op == Op::OpLoad || each.op == Op::OpStore) {
        const Instruction& pointer = *module.global(module.type_of(each.operands[0]));
        const Instruction& type = *module.global(pointer.operands[1]);
        const double elements = type.op == Op::OpTypeArray ? module.global(type.operands[1])->operands[0] : 0;
        return std::max(elements / 4, pointer.is(0, spv::StorageClass::StorageBuffer) ? 32.0 : 0.0);
    }
    if (each.op == Op::OpVariable || each.op == Op::OpAccessChain || each.result == 0 ||
        within(Op::OpVectorShuffle, Op::OpCopyObject)) {
        return 0;
    }
    const bool heavy =
        each.op == Op::OpExtInst || within(Op::OpUDiv, Op::OpFMod) || within(Op::OpVectorTimesMatrix, Op::OpDot);
    return module.components(each.type) * (heavy ? 4 : 1);
}

/// Of a function, or of one round of a loop.
struct Weight {
    double cost = 0;
    double size = 0; ///< With one round of every loop.
    bool barriers = false;

    void add(const Weight& part, double times = 1) {
        cost += part.cost * times;
        size += part.size;
        barriers |= part.barriers;
    }
};

class Scales {
public:
    /// A loop whose rounds cost at most `short_loop` in all gets no check.
    Scales(const Module& module, const Trips& trips, double short_loop)
        : module_(module), trips_(trips), short_loop_(short_loop) {
        for (const Function& function : module.functions) {
            functions_[function.head.result] = &function;
            for (const Block& block : function.blocks) {
                blocks_[block.label] = &block;
            }
        }
    }

    Weight of_function(Id id) {
        if (!weights_.contains(id)) {
            const Function* function = std::exchange(functions_.at(id), nullptr);
            if (function == nullptr) {
                fail("a function calls itself");
            }
            Loop whole{function, nullptr};
            weights_[id] = of_region(whole, function->blocks.front().label, 0);
        }
        return weights_[id];
    }

    std::map<Id, Workload::Check> checks;

private:
    /// Weighs the blocks from `start` up to `end`, and adds them to `region`.
    Weight of_region(Loop& region, Id start, Id end) {
        Weight weight;
        std::set<Id> seen{start, end};
        for (Words waiting{start}; !waiting.empty();) {
            const Block& block = *blocks_.at(waiting.back());
            waiting.pop_back();
            Words next = block.successors();
            if (block.loop_merge() != nullptr && &block != region.header) {
                add_loop(weight, region, block);
                next = {block.loop_merge()->operands[0]};
            } else {
                add_block(weight, block);
                region.blocks.push_back(&block);
            }
            std::ranges::copy_if(next, std::back_inserter(waiting),
                                 [&](Id label) { return seen.insert(label).second; });
        }
        return weight;
    }

    void add_block(Weight& weight, const Block& block) {
        weight.add({1, 1});
        for (const Instruction& each : block.code) {
            const double cost = cost_of(module_, each);
            weight.add(each.op == Op::OpFunctionCall
                           ? of_function(each.operands[0])
                           : Weight{cost, std::min(cost, 1.0), each.op == Op::OpControlBarrier});
        }
    }

    void add_loop(Weight& weight, Loop& outer, const Block& header) {
        Loop loop{outer.function, &header, {}, outer.header != nullptr};
        const Weight round = of_region(loop, header.label, header.loop_merge()->operands[0]);
        // Proving takes time, which this bounds for the lightest of loops.
        const auto trips = trips_.count(loop, static_cast<std::uint32_t>(std::min(short_loop_ / round.cost, 1025.0)));
        if (!trips) {
            checks[header.label] = {round.cost, round.barriers};
        }
        weight.add(round, trips.value_or(1));
        outer.blocks.append_range(loop.blocks);
    }

    const Module& module_;
    const Trips& trips_;
    double short_loop_;
    std::map<Id, const Function*> functions_; ///< Null once it has been entered.
    std::map<Id, const Block*> blocks_;
    std::map<Id, Weight> weights_;
};

void for_each_phi(Function& function, Id label, auto&& edit) {
    for (Instruction& each : std::ranges::find(function.blocks, label, &Block::label)->code) {
        if (each.op == Op::OpPhi) {
            edit(each);
        }
    }
}

/// The header goes on to blocks that do `fuel -= cost; if (fuel < 0 && refuel()) break;`, and then where it went.
void add_check(Module& module, Frame& frame, Function& function, std::size_t place, const Workload::Check& check) {
    Block& header = function.blocks[place];
    const Id merge = header.loop_merge()->operands[0];
    Block pay{module.new_id()};
    Block look{module.new_id()};
    Block onward{module.new_id(), {std::exchange(header.code.back(), {Op::OpBranch, 0, 0, {pay.label}})}};

    const Id fuel = frame.take(check.barriers ? "common_fuel" : "fuel");
    const Id type = module.pointee(fuel);
    const Id cost = module.splat(type, static_cast<std::uint32_t>(std::min<double>(check.cost, quantum + 1)));
    const Id left = module.emit(pay.code, Op::OpISub, type, {module.emit(pay.code, Op::OpLoad, type, {fuel}), cost});
    pay.code.push_back({Op::OpStore, 0, 0, {fuel, left}});
    const Id empty = module.emit(pay.code, Op::OpSLessThan, module.bool_like(type), {left, module.null(type)});
    pay.code.push_back({Op::OpSelectionMerge, 0, 0, {onward.label, 0}});
    pay.code.push_back({Op::OpBranchConditional, 0, 0, {empty, look.label, onward.label}});
    const Id stop = frame.call(look.code, check.barriers ? "refuel_together" : "refuel");
    look.code.push_back({Op::OpBranchConditional, 0, 0, {stop, merge, onward.label}});

    for (const Id successor : onward.successors()) {
        for_each_phi(function, successor,
                     [&](Instruction& phi) { std::ranges::replace(phi.operands, header.label, onward.label); });
    }
    for_each_phi(function, merge, [&](Instruction& phi) {
        phi.operands.insert(phi.operands.end(), {module.null(phi.type), look.label});
    });
    function.blocks.insert(function.blocks.begin() + static_cast<std::ptrdiff_t>(place) + 1, {pay, look, onward});
}

} // namespace

Workload weigh(const Module& module) {
    const Trips trips(module);
    // Short loops can add up to a long stretch with no check, and then shorter ones need checks too.
    for (std::uint32_t short_loop = quantum;; short_loop /= 8) {
        Scales scales(module, trips, short_loop);
        const Weight whole = scales.of_function(module.entry);
        if (whole.size > most_operations) {
            fail("it has {:.0f} operations once its calls are expanded, and the limit is {:.0f}", whole.size,
                 most_operations);
        }
        // The entry's cost holds a round of every loop, so no stretch is longer.
        if (whole.cost <= 4 * quantum || short_loop < quantum / 256) {
            return {std::move(scales.checks), whole.cost, whole.barriers};
        }
    }
}

void add_checks(Module& module, Frame& frame, const Workload& workload) {
    // Taking from the frame adds functions, which have no loops.
    for (std::size_t index = 0, count = module.functions.size(); index < count; ++index) {
        Function& function = module.functions[index];
        for (std::size_t place = 0; place < function.blocks.size(); ++place) {
            if (const auto check = workload.checks.find(function.blocks[place].label); check != workload.checks.end()) {
                add_check(module, frame, function, place, check->second);
            }
        }
    }
}

} // namespace ghost::shader::spirv
