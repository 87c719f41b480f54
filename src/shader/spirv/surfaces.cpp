#include "shader/spirv/surfaces.hpp"

#include "shader/spirv/linker.hpp"

#include <algorithm>

namespace ghost::shader::spirv {
namespace {

constexpr auto physical = std::to_underlying(spv::StorageClass::PhysicalStorageBuffer);

/// Makes the module read its one uniform block from the address in a new variable, which is returned.
Id read_uniforms_by_address(Module& module) {
    Id block = 0;
    for (Instruction& each : module.globals) {
        if (each.op == Op::OpTypePointer && each.is(0, spv::StorageClass::Uniform)) {
            each.operands[0] = physical;
        } else if (each.op == Op::OpVariable && each.is(0, spv::StorageClass::Uniform)) {
            block = each.result;
        }
    }
    const auto own = std::to_underlying(spv::StorageClass::Private);
    const Id address_type = module.intern(Op::OpTypeInt, 0, {64, 0});
    const Id address =
        module.add_global(Op::OpVariable, module.intern(Op::OpTypePointer, 0, {own, address_type}), {own});
    module.rewrite([&](Instruction& each, Code& code) {
        if (each.op != Op::OpAccessChain && each.op != Op::OpLoad) {
            return;
        }
        if (each.operands[0] == block) {
            const Id number = module.emit(code, Op::OpLoad, address_type, {address});
            each.operands[0] = module.emit(code, Op::OpConvertUToPtr, module.type_of(block), {number});
        }
        if (each.op == Op::OpLoad && module.global(module.type_of(each.operands[0]))->operands[0] == physical) {
            each.operands = {each.operands[0], std::to_underlying(spv::MemoryAccessMask::Aligned), 4};
            each.literals = 0b110;
        }
    });
    return address;
}

/// Returns the shader's entry.
Id add_surface(Module& kernel, const Spirv& words) {
    Module shader(words);
    Linker linker(kernel, shader);
    const Id address = read_uniforms_by_address(shader);
    const Id uniforms = named(kernel, "surface_uniforms");
    linker.replace(address, uniforms);
    linker.replace(shader.pointee(address), kernel.pointee(uniforms));
    for (const std::string name : {"take", "give", "read"}) {
        if (const Id stand_in = named(shader, "ghost_" + name); stand_in != 0) {
            linker.replace(stand_in, named(kernel, "surface_" + name));
        }
    }
    kernel.capabilities.append_range(shader.capabilities);
    return linker.copy(shader.entry);
}

} // namespace

Spirv link_surfaces(const Spirv& kernel, std::span<const SurfaceCode> surfaces) {
    Module module(kernel);
    const Id run = named(module, "surface_run");
    const Block end{module.new_id(), {{Op::OpReturn}}};
    Instruction choice{Op::OpSwitch, 0, 0, {module.function(run).parameters[0].result, end.label}, UINT64_MAX};
    std::vector<Block> blocks{{module.new_id()}};
    for (const auto& [id, words] : surfaces) {
        Block& block = blocks.emplace_back(module.new_id());
        module.emit(block.code, Op::OpFunctionCall, module.void_type(), {add_surface(module, words)});
        block.code.push_back({Op::OpBranch, 0, 0, {end.label}});
        choice.operands.insert(choice.operands.end(), {id, block.label});
    }
    blocks[0].code = {{Op::OpSelectionMerge, 0, 0, {end.label, 0}}, choice};
    blocks.push_back(end);
    for (const Block& old : std::exchange(module.function(run).blocks, std::move(blocks))) {
        for (Code* notes : {&module.names, &module.decorations}) {
            std::erase_if(*notes, [&](const Instruction& note) {
                return std::ranges::contains(old.code, note.operands[0], &Instruction::result);
            });
        }
    }
    return module.assemble();
}

} // namespace ghost::shader::spirv
