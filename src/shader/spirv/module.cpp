#include "shader/spirv/module.hpp"

#include "base/error.hpp"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace ghost::shader::spirv {
namespace {

/// The first version whose entry points list every global, and which has all that the code round a shader uses.
constexpr std::uint32_t least_version = 0x10400;

Instruction instruction_of(const spv_parsed_instruction_t& parsed) {
    Instruction made{static_cast<Op>(parsed.opcode), parsed.type_id, parsed.result_id};
    const std::size_t first = 1U + (made.type != 0 ? 1 : 0) + (made.result != 0 ? 1 : 0);
    made.operands.assign(parsed.words + first, parsed.words + parsed.num_words);
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
        const bool id = operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_SCOPE_ID ||
                        operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
        for (std::size_t word = operand.offset; !id && word < std::size_t{operand.offset} + operand.num_words; ++word) {
            made.literals |= word >= first && word - first < 64 ? std::uint64_t{1} << (word - first) : 0;
        }
    }
    return made;
}

void append(Spirv& words, const Instruction& instruction) {
    const std::size_t start = words.size();
    words.push_back(std::to_underlying(instruction.op));
    for (const Id id : {instruction.type, instruction.result}) {
        if (id != 0) {
            words.push_back(id);
        }
    }
    words.append_range(instruction.operands);
    words[start] |= static_cast<std::uint32_t>(words.size() - start) << spv::WordCountShift;
}

void append_all(Spirv& words, const auto& instructions) {
    for (const Instruction& instruction : instructions) {
        append(words, instruction);
    }
}

Words key_of(Op op, Id type, Words operands) {
    operands.insert(operands.end(), {std::to_underlying(op), type});
    return operands;
}

} // namespace

Words words_of(std::string_view text) {
    Words words((text.size() / 4) + 1);
    std::memcpy(words.data(), text.data(), text.size());
    return words;
}

const Instruction* Block::loop_merge() const {
    return code.size() >= 2 && code.end()[-2].op == Op::OpLoopMerge ? &code.end()[-2] : nullptr;
}

Words Block::successors() const {
    const Instruction& last = code.back();
    const bool chooses = last.op == Op::OpBranchConditional || last.op == Op::OpSwitch;
    Words labels;
    for (std::size_t operand = chooses ? 1 : 0; (chooses || last.op == Op::OpBranch) && operand < last.operands.size();
         ++operand) {
        // A switch's cases are pairs of a literal and a label.
        if (last.op == Op::OpSwitch ? operand % 2 == 1 : operand < 3) {
            labels.push_back(last.operands[operand]);
        }
    }
    return labels;
}

Module::Module(const Spirv& words) {
    const auto on_header = [&](spv_endianness_t, const spv_parsed_header_t& header) {
        version_ = std::max(header.version, least_version);
        types_.resize(header.bound);
        declared_.resize(header.bound);
        return SPV_SUCCESS;
    };
    const auto on_instruction = [&](const spv_parsed_instruction_t& parsed) {
        add(instruction_of(parsed));
        return SPV_SUCCESS;
    };
    if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_3).Parse(words, on_header, on_instruction) || entry == 0) {
        fail("its SPIR-V cannot be read");
    }
    index_globals();
}

void Module::add(Instruction instruction) {
    types_.at(instruction.result) = instruction.type;
    switch (instruction.op) {
    case Op::OpSource:
    case Op::OpSourceContinued:
    case Op::OpSourceExtension:
    case Op::OpString:
    case Op::OpModuleProcessed:
    case Op::OpLine:
    case Op::OpNoLine:
    case Op::OpFunctionEnd:
        return;
    case Op::OpCapability:
        return capabilities.push_back(std::move(instruction));
    case Op::OpExtension:
        return extensions.push_back(std::move(instruction));
    case Op::OpExtInstImport:
        return imports.push_back(std::move(instruction));
    case Op::OpMemoryModel:
        memory_model = std::move(instruction);
        return;
    case Op::OpEntryPoint:
        model = static_cast<spv::ExecutionModel>(instruction.operands[0]);
        entry = instruction.operands[1];
        for (std::size_t operand = 2; operand < instruction.operands.size(); ++operand) {
            if (instruction.is_id(operand)) {
                interface_.push_back(instruction.operands[operand]);
            }
        }
        return;
    case Op::OpExecutionMode:
    case Op::OpExecutionModeId:
        return modes.push_back(std::move(instruction));
    case Op::OpName:
    case Op::OpMemberName:
        return names.push_back(std::move(instruction));
    case Op::OpDecorate:
    case Op::OpDecorateId:
    case Op::OpDecorateString:
    case Op::OpMemberDecorate:
    case Op::OpMemberDecorateString:
        return decorations.push_back(std::move(instruction));
    case Op::OpFunction:
        return functions.push_back({std::move(instruction)});
    case Op::OpFunctionParameter:
        return functions.back().parameters.push_back(std::move(instruction));
    case Op::OpLabel:
        return functions.back().blocks.push_back({instruction.result});
    default:
        return functions.empty() ? globals.push_back(std::move(instruction))
                                 : functions.back().blocks.back().code.push_back(std::move(instruction));
    }
}

void Module::index_globals() {
    interned_.clear();
    std::uint32_t place = 0;
    for (const Instruction& each : globals) {
        declared_[each.result] = ++place;
        // Aggregates may have a layout, which not everything that would be alike may have.
        if (each.op != Op::OpVariable && each.op != Op::OpTypeStruct && each.op != Op::OpTypeArray) {
            interned_.try_emplace(key_of(each.op, each.type, each.operands), each.result);
        }
    }
}

Spirv Module::assemble() const {
    std::set<Id> used(std::from_range, interface_);
    Spirv bodies;
    for (const Function& each : functions) {
        append(bodies, each.head);
        append_all(bodies, each.parameters);
        for (const Block& block : each.blocks) {
            append(bodies, {Op::OpLabel, 0, block.label});
            for (const Instruction& instruction : block.code) {
                append(bodies, instruction);
                for (std::size_t operand = 0; operand < instruction.operands.size(); ++operand) {
                    const Instruction* named = global(instruction.operands[operand]);
                    if (named != nullptr && named->op == Op::OpVariable && instruction.is_id(operand)) {
                        used.insert(named->result);
                    }
                }
            }
        }
        append(bodies, {Op::OpFunctionEnd});
    }
    Instruction entry_point{Op::OpEntryPoint, 0, 0, {std::to_underlying(model), entry}};
    entry_point.operands.append_range(words_of("main"));
    entry_point.operands.append_range(used);

    Spirv words{spv::MagicNumber, version_, 0, static_cast<std::uint32_t>(types_.size()), 0};
    append_all(words, capabilities);
    append_all(words, extensions);
    append_all(words, imports);
    append(words, memory_model);
    append(words, entry_point);
    for (Instruction mode : modes) {
        mode.operands[0] = entry;
        append(words, mode);
    }
    append_all(words, names);
    append_all(words, decorations);
    append_all(words, globals);
    words.append_range(bodies);
    return words;
}

Id Module::new_id(Id type) {
    types_.push_back(type);
    declared_.push_back(0);
    return static_cast<Id>(types_.size() - 1);
}

const Instruction* Module::global(Id id) const {
    return id < declared_.size() && declared_[id] != 0 ? &globals[declared_[id] - 1] : nullptr;
}

const Instruction& Module::scalar_of(Id type) const {
    const Instruction& whole = *global(type);
    return whole.op == Op::OpTypeVector ? *global(whole.operands[0]) : whole;
}

std::uint32_t Module::components(Id type) const {
    const Instruction* whole = global(type);
    return whole != nullptr && whole->op == Op::OpTypeVector ? whole->operands[1] : 1;
}

std::optional<std::uint32_t> Module::decoration(Id target, spv::Decoration which) const {
    const auto found = std::ranges::find_if(decorations, [&](const Instruction& each) {
        return each.op == Op::OpDecorate && each.operands[0] == target && each.is(1, which);
    });
    return found == decorations.end() ? std::nullopt : std::optional(found->operands.at(2));
}

Id Module::built_in(spv::BuiltIn which) const {
    const auto found = std::ranges::find_if(decorations, [&](const Instruction& each) {
        return each.op == Op::OpDecorate && each.is(1, spv::Decoration::BuiltIn) && each.is(2, which);
    });
    return found == decorations.end() ? 0 : found->operands[0];
}

Function& Module::function(Id id) {
    return *std::ranges::find(functions, id, [](const Function& each) { return each.head.result; });
}

Id Module::add_global(Op op, Id type, Words operands) {
    const Id id = new_id(type);
    globals.push_back({op, type, id, std::move(operands)});
    declared_[id] = static_cast<std::uint32_t>(globals.size());
    return id;
}

Id Module::intern(Op op, Id type, Words operands) {
    Id& id = interned_[key_of(op, type, operands)];
    if (id == 0) {
        id = add_global(op, type, std::move(operands));
    }
    return id;
}

Id Module::splat(Id type, std::uint32_t bits) {
    const Id scalar = intern(Op::OpConstant, scalar_of(type).result, {bits});
    return components(type) == 1 ? scalar : intern(Op::OpConstantComposite, type, Words(components(type), scalar));
}

Id Module::bool_like(Id type) {
    const Id scalar = intern(Op::OpTypeBool, 0);
    return components(type) == 1 ? scalar : intern(Op::OpTypeVector, 0, {scalar, components(type)});
}

void Module::require(spv::Capability capability, std::string_view extension) {
    capabilities.push_back({Op::OpCapability, 0, 0, {std::to_underlying(capability)}});
    if (!extension.empty()) {
        extensions.push_back({Op::OpExtension, 0, 0, words_of(extension)});
    }
}

Id Module::emit(Code& code, Op op, Id type, Words operands) {
    return code.emplace_back(op, type, new_id(type), std::move(operands)).result;
}

Instruction Module::return_zero(const Function& from) {
    return from.head.type == void_type() ? Instruction{Op::OpReturn}
                                         : Instruction{Op::OpReturnValue, 0, 0, {null(from.head.type)}};
}

} // namespace ghost::shader::spirv
