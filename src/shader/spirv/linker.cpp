#include "shader/spirv/linker.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace ghost::shader::spirv {

Id named(const Module& module, std::string_view name) {
    for (const Instruction& each : module.names) {
        const Id id = each.operands[0];
        const Instruction* type = module.global(module.type_of(id));
        const bool local = module.global(id) == nullptr && type != nullptr && type->op == Op::OpTypePointer;
        // A function's name is followed by its parameters' types, and a parameter passed by value has no brackets.
        const std::string_view text(reinterpret_cast<const char*>(&each.operands[1]));
        if (each.op == Op::OpName && !local && text.starts_with(name) &&
            (text == name ? module.global(id) != nullptr : text[name.size()] == '(')) {
            return id;
        }
    }
    return 0;
}

Id Linker::find(std::string_view name) const {
    const Id id = named(source_, name);
    if (id == 0) {
        fail("a module to be linked has no \"{}\"", name);
    }
    return id;
}

Id Linker::copy(Id id) {
    if (const auto known = copies_.find(id); known != copies_.end()) {
        return known->second;
    }
    if (const Instruction* original = source_.global(id)) {
        return copies_[id] = copy_global(*original);
    }
    const auto import = std::ranges::find(source_.imports, id, &Instruction::result);
    if (import == source_.imports.end()) {
        return copies_[id] = copy_function(source_.function(id));
    }
    const auto own = std::ranges::find(module_.imports, import->operands, &Instruction::operands);
    return copies_[id] = own != module_.imports.end()
                             ? own->result
                             : module_.emit(module_.imports, Op::OpExtInstImport, 0, import->operands);
}

Instruction Linker::translated(Instruction instruction) {
    instruction.type = instruction.type != 0 ? copy(instruction.type) : 0;
    for (std::size_t operand = 0; operand < instruction.operands.size(); ++operand) {
        // A switch can have more operands than `is_id` knows of.
        if (instruction.op == Op::OpSwitch ? operand == 0 || operand % 2 == 1 : instruction.is_id(operand)) {
            instruction.operands[operand] = copy(instruction.operands[operand]);
        }
    }
    return instruction;
}

Id Linker::copy_global(const Instruction& original) {
    if (const auto which = source_.decoration(original.result, spv::Decoration::BuiltIn)) {
        if (const Id own = module_.built_in(static_cast<spv::BuiltIn>(*which)); own != 0) {
            return own;
        }
    }
    Instruction made = translated(original);
    if (made.op != Op::OpVariable && made.op != Op::OpTypeStruct && made.op != Op::OpTypeArray &&
        made.op != Op::OpTypeRuntimeArray) {
        return module_.intern(made.op, made.type, made.operands);
    }
    if (made.op == Op::OpVariable && made.is(0, spv::StorageClass::Private) && made.operands.size() == 1) {
        made.operands = {made.operands[0], module_.null(module_.global(made.type)->operands[1])};
    }
    const Id id = module_.add_global(made.op, made.type, made.operands);
    for (Instruction decoration : source_.decorations) {
        if (std::exchange(decoration.operands[0], id) == original.result) {
            if (decoration.op == Op::OpDecorate && decoration.is(1, spv::Decoration::Binding)) {
                decoration.operands[2] += first_binding_;
            }
            module_.decorations.push_back(std::move(decoration));
        }
    }
    return id;
}

Id Linker::copy_function(const Function& original) {
    // Blocks and phis name what comes after them, so every result gets its id first.
    const auto number = [&](const Instruction& each) {
        if (each.result != 0) {
            copies_[each.result] = module_.new_id(copy(each.type));
        }
    };
    const auto renumbered = [&](const Instruction& each) {
        Instruction made = translated(each);
        made.result = each.result != 0 ? copies_[each.result] : 0;
        return made;
    };
    number(original.head);
    std::ranges::for_each(original.parameters, number);
    for (const Block& block : original.blocks) {
        copies_[block.label] = module_.new_id();
        std::ranges::for_each(block.code, number);
    }
    Function made{renumbered(original.head)};
    std::ranges::transform(original.parameters, std::back_inserter(made.parameters), renumbered);
    for (const Block& block : original.blocks) {
        Code& code = made.blocks.emplace_back(copies_[block.label]).code;
        std::ranges::transform(block.code, std::back_inserter(code), renumbered);
    }
    return module_.functions.emplace_back(std::move(made)).head.result;
}

} // namespace ghost::shader::spirv
