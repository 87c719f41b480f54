#include "shader/wgsl/threads.hpp"

#include <algorithm>
#include <set>

namespace ghost::shader::wgsl {
namespace {

using namespace spirv;

/// What a shader does with the ids that tell one workgroup from another.
struct IdUse {
    bool x = false;
    bool y = false;
    bool whole = false; ///< It hands one on, and might use any part.
};

IdUse id_use(const Module& module) {
    const std::set ids{module.built_in(spv::BuiltIn::GlobalInvocationId), module.built_in(spv::BuiltIn::WorkgroupId)};
    std::set<Id> loaded;
    IdUse use;
    module.any([&](const Instruction& each) {
        for (std::size_t at = 0; at < each.operands.size(); ++at) {
            if (each.op == Op::OpLoad && at == 0 && ids.contains(each.operands[0])) {
                loaded.insert(each.result);
            } else if (each.op == Op::OpAccessChain && at == 0 && ids.contains(each.operands[0])) {
                const Instruction* axis = module.global(each.operands[1]);
                (axis != nullptr && axis->op == Op::OpConstant && axis->operands[0] == 0 ? use.x : use.y) = true;
            } else if (each.is_id(at) && loaded.contains(each.operands[at])) {
                const bool part = each.op == Op::OpCompositeExtract;
                (part && each.operands[1] == 0            ? use.x
                 : part || each.op == Op::OpVectorShuffle ? use.y
                                                          : use.whole) = true;
            }
        }
        return false;
    });
    return use;
}

/// Of the outermost arrays in a type.
std::uint32_t longest_array(const Module& module, Id type) {
    const Instruction& whole = *module.global(type);
    std::uint32_t longest = whole.op == Op::OpTypeArray ? module.global(whole.operands[1])->operands.at(0) : 0;
    for (std::size_t member = 0; whole.op == Op::OpTypeStruct && member < whole.operands.size(); ++member) {
        longest = std::max(longest, longest_array(module, whole.operands[member]));
    }
    return longest;
}

/// 0 if the file does not say how long they all are.
std::uint32_t longest_storage(const Module& module, const EffectPass& pass, const Effect& effect) {
    std::uint32_t longest = 0;
    for (const Written& buffer : pass.buffers) {
        const Storage& storage = effect.storages[buffer.index];
        if (storage.stride != 0 && storage.length == 0) {
            return 0;
        }
        longest = std::max(longest, storage.length);
    }
    for (const Instruction& each : module.globals) {
        if (each.op == Op::OpVariable && each.is(0, spv::StorageClass::StorageBuffer)) {
            longest = std::max(longest, longest_array(module, module.pointee(each.result)));
        }
    }
    return longest;
}

} // namespace

void guess_threads(EffectPass& pass, const Effect& effect) {
    const Module module(pass.compute);
    const IdUse use = id_use(module);
    if (!use.x && !use.y && !use.whole) {
        pass.threads = pass.workgroup;
    } else if (pass.workgroup[1] > 1 || use.y || (use.whole && !pass.images.empty())) {
        pass.covers_picture = true;
    } else if (const std::uint32_t length = longest_storage(module, pass, effect); length > 0) {
        pass.threads = {length, 1, 1};
    }
}

} // namespace ghost::shader::wgsl
