#pragma once

#include "shader/spirv/module.hpp"

namespace ghost::shader::spirv {

struct Loop {
    const Function* function;
    const Block* header;
    std::vector<const Block*> blocks; ///< With the header, and those of the loops inside.
    bool nested = false;
};

/// Proves loops short, by running what steers them for as long as that depends on constants alone.
class Trips {
public:
    explicit Trips(const Module& module);

    /// How often the loop's header can be reached, if that is certainly no more than `most`.
    std::optional<std::uint32_t> count(const Loop& loop, std::uint32_t most) const;

private:
    struct Store {
        const Block* block;
        Id value;
        bool first; ///< In the block with which the variable's life begins, before any call.
    };
    /// One that is only ever loaded and stored whole.
    struct Variable {
        bool local;
        Id initial; ///< 0 if it has no initialiser.
        std::vector<Store> stores;
    };
    class Run;

    void note(const Function& function, const Block& block);

    const Module& module_;
    std::map<Id, Variable> variables_;
};

} // namespace ghost::shader::spirv
