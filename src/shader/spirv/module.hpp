#pragma once

#include "shader/effect.hpp"

#include <deque>
#include <map>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <utility>

/// An editor for SPIR-V modules that have one entry point.
namespace ghost::shader::spirv {

using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;
using spv::Op;

struct Instruction {
    Op op = Op::OpNop;
    Id type = 0;
    Id result = 0;
    Words operands;
    std::uint64_t literals = 0; ///< Of one that was parsed: a bit for each operand that is no id.

    bool is_id(std::size_t operand) const { return operand >= 64 || (literals >> operand & 1) == 0; }
    template <typename Enum>
    bool is(std::size_t operand, Enum value) const {
        return operands[operand] == std::to_underlying(value);
    }
};

using Code = std::vector<Instruction>;

struct Block {
    Id label = 0;
    Code code;

    /// Its OpLoopMerge, if it is a loop's header.
    const Instruction* loop_merge() const;
    /// The labels that it may branch to.
    Words successors() const;
};

struct Function {
    Instruction head;
    Code parameters;
    std::vector<Block> blocks;
};

/// A literal string's words.
Words words_of(std::string_view text);

struct Module {
    /// Leaves out the debug information but for names. Throws Error if the words cannot be parsed.
    explicit Module(const Spirv& words);
    /// The entry point's interface is made from what the functions use.
    Spirv assemble() const;

    Id new_id(Id type = 0);
    /// The type, constant or variable with this id, or null.
    const Instruction* global(Id id) const;
    Id type_of(Id value) const { return types_[value]; }
    /// The type of a vector's components, or else the type itself.
    const Instruction& scalar_of(Id type) const;
    std::uint32_t components(Id type) const;
    /// What a pointer points to.
    Id pointee(Id pointer) const { return global(type_of(pointer))->operands[1]; }
    /// The first operand of a decoration.
    std::optional<std::uint32_t> decoration(Id target, spv::Decoration which) const;
    /// The input variable of a built-in, or 0.
    Id built_in(spv::BuiltIn which) const;
    Function& function(Id id);

    Id add_global(Op op, Id type, Words operands);
    /// For a type or constant that needs no decoration: finds it, or else adds it.
    Id intern(Op op, Id type, Words operands = {});
    /// Call it after changing a type in place.
    void index_globals();
    Id null(Id type) { return intern(Op::OpConstantNull, type); }
    /// A 32-bit scalar, or a vector of them.
    Id splat(Id type, std::uint32_t bits);
    Id void_type() { return intern(Op::OpTypeVoid, 0); }
    /// With as many components as `type`.
    Id bool_like(Id type);
    void require(spv::Capability capability, std::string_view extension);

    /// Appends an instruction that has a result, and returns that.
    Id emit(Code& code, Op op, Id type, Words operands);
    /// A terminator that returns from the function, with zero.
    Instruction return_zero(const Function& from);

    /// Calls `edit(instruction, code)` for each instruction of each function, and then appends the instruction to
    /// `code`, which replaces its block's.
    void rewrite(auto&& edit) {
        for (Function& each : functions) {
            for (Block& block : each.blocks) {
                for (Instruction& instruction : std::exchange(block.code, {})) {
                    edit(instruction, block.code);
                    block.code.push_back(std::move(instruction));
                }
            }
        }
    }

    bool any(auto&& matches) const {
        for (const Function& each : functions) {
            for (const Block& block : each.blocks) {
                for (const Instruction& instruction : block.code) {
                    if (matches(instruction)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    spv::ExecutionModel model{};
    Id entry = 0;
    Code capabilities;
    Code extensions;
    Code imports;
    Instruction memory_model;
    Code modes; ///< Their first operand is made the entry's id.
    Code names;
    Code decorations;
    std::deque<Instruction> globals;
    std::deque<Function> functions;

private:
    void add(Instruction instruction);

    std::uint32_t version_;
    Words interface_;
    std::vector<Id> types_;               ///< By id.
    std::vector<std::uint32_t> declared_; ///< By id: its place in `globals`, plus 1.
    std::map<Words, Id> interned_;
};

} // namespace ghost::shader::spirv
