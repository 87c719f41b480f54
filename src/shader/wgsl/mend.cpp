#include "shader/wgsl/mend.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <set>

namespace ghost::shader::wgsl {
namespace {

using namespace spirv;

/// What every desktop card has.
constexpr double most_workgroup_bytes = 32768;

bool has_ops(const Code& code, std::initializer_list<Op> ops) {
    return std::ranges::equal(code, ops, {}, &Instruction::op);
}

/// After a loop's header come a block that leaves it if the counter is 0, and one that counts down. A user's code has
/// no such blocks: each of its `if`s has a body of its own.
void remove_loop_counters(Module& module) {
    using enum Op;
    std::set<Id> counters;
    for (Function& function : module.functions) {
        for (std::size_t at = 1; at + 1 < function.blocks.size(); ++at) {
            const Instruction* loop = function.blocks[at - 1].loop_merge();
            Code& test = function.blocks[at].code;
            Code& count = function.blocks[at + 1].code;
            if (loop != nullptr && has_ops(test, {OpLoad, OpIEqual, OpAll, OpSelectionMerge, OpBranchConditional}) &&
                test.back().operands[1] == loop->operands[0]) {
                counters.insert(test[0].operands[0]);
                test = {count.back()};
                function.blocks.erase(function.blocks.begin() + static_cast<std::ptrdiff_t>(at) + 1);
            }
        }
        std::erase_if(function.blocks[0].code, [&](const Instruction& each) { return counters.contains(each.result); });
    }
    std::erase_if(module.names, [&](const Instruction& each) { return counters.contains(each.operands[0]); });
}

/// WGSL's atomics are relaxed, and a relaxed one may name no kind of memory.
void relax_atomics(Module& module) {
    module.rewrite([&](Instruction& each, Code& /*code*/) {
        if (each.op >= Op::OpAtomicLoad && each.op <= Op::OpAtomicXor) {
            const Id relaxed = module.splat(module.intern(Op::OpTypeInt, 0, {32, 0}), 0);
            std::fill_n(each.operands.begin() + 2, each.op == Op::OpAtomicCompareExchange ? 2 : 1, relaxed);
        }
    });
}

/// Gives workgroup memory types of its own, since those of buffers have a layout, which it may not have.
class WorkgroupMemory {
public:
    explicit WorkgroupMemory(Module& module) : module_(module) {}

    void mend() {
        // They are declared again at the end, after the types and zeros that they will name.
        Code moved;
        std::erase_if(module_.globals, [&](const Instruction& each) {
            const bool shared =
                (each.op == Op::OpTypePointer || each.op == Op::OpVariable) && each.is(0, spv::StorageClass::Workgroup);
            return shared && (moved.push_back(each), true);
        });
        module_.index_globals();
        double bytes = 0;
        for (Instruction& each : moved) {
            if (each.op == Op::OpTypePointer) {
                each.operands[1] = pointees_[each.result] = plain(each.operands[1]);
            } else {
                each.operands = {each.operands[0], module_.null(pointees_[each.type])};
                bytes += size(pointees_[each.type]);
            }
        }
        if (bytes > most_workgroup_bytes) {
            fail("its workgroup variables take {:.0f} bytes, and the limit is {:.0f}", bytes, most_workgroup_bytes);
        }
        module_.globals.append_range(moved);
        module_.index_globals();
        module_.rewrite([&](Instruction& each, Code& code) { convert(each, code); });
    }

private:
    Id plain(Id type) {
        const Instruction original = *module_.global(type);
        if (original.op != Op::OpTypeArray && original.op != Op::OpTypeStruct) {
            return type;
        }
        if (!copies_.contains(type)) {
            Words parts = original.operands;
            std::ranges::transform(parts, parts.begin(), [&](Id part) { return plain(part); });
            copies_[type] = module_.add_global(original.op, 0, std::move(parts));
        }
        return copies_[type];
    }

    double size(Id type) const {
        const Instruction& whole = *module_.global(type);
        const Words& parts = whole.operands;
        if (whole.op == Op::OpTypeStruct) {
            return std::ranges::fold_left(parts, 0.0, [&](double sum, Id part) { return sum + size(part); });
        }
        if (whole.op == Op::OpTypeArray) {
            return size(parts[0]) * module_.global(parts[1])->operands.at(0);
        }
        return parts.size() == 2 && whole.op != Op::OpTypeInt ? size(parts[0]) * parts[1] : 4; // A vector or matrix.
    }

    /// Whole structs and arrays change type on their way in and out.
    void convert(Instruction& each, Code& code) {
        const bool moves = each.op == Op::OpLoad || each.op == Op::OpStore;
        const auto held = moves ? pointees_.find(module_.type_of(each.operands[0])) : pointees_.end();
        if (held == pointees_.end()) {
            return;
        }
        if (each.op == Op::OpLoad && each.type != held->second) {
            each.operands = {module_.emit(code, Op::OpLoad, held->second, each.operands)};
            each.op = Op::OpCopyLogical;
        } else if (each.op == Op::OpStore && module_.type_of(each.operands[1]) != held->second) {
            each.operands[1] = module_.emit(code, Op::OpCopyLogical, held->second, {each.operands[1]});
        }
    }

    Module& module_;
    std::map<Id, Id> copies_;
    std::map<Id, Id> pointees_; ///< By the type of a pointer to workgroup memory.
};

} // namespace

void mend(Module& module) {
    remove_loop_counters(module);
    relax_atomics(module);
    WorkgroupMemory(module).mend();
}

} // namespace ghost::shader::wgsl
