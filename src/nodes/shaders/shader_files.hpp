#pragma once

#include "io/assets.hpp"
#include "nodes/shaders/last_good.hpp"
#include "shader/compiler.hpp"

namespace ghost::nodes {

/// Loads shaders as assets whose content is a Compiled, on threads of their own, so that a compile that hangs holds up
/// no other file.
///
/// Each save is read at once. The newest is compiled first, and if it is broken the ones before it, so the last good
/// one wins however fast they come. A file takes one sandbox at a time.
class ShaderFiles {
public:
    ShaderFiles(io::Assets& assets, shader::Compiler& compiler) : assets_(assets), compiler_(compiler) {}

    /// For a show that plays: edits are expected, and a file starts from the version that an earlier engine left here.
    void keep_in(SharedMemory& memory) { last_good_.emplace(memory); }
    bool live() const { return last_good_.has_value(); }

    /// `name` is what messages call it.
    std::shared_ptr<io::Assets::Entry> open(std::string_view file, std::string_view name, const shader::Device& device);

private:
    struct Saves;
    struct Save;

    void read(const std::shared_ptr<Saves>& saves, std::weak_ptr<io::Assets::Entry> entry);
    void work(Saves& saves, const std::weak_ptr<io::Assets::Entry>& entry);
    /// Of what an earlier engine left.
    io::Assets::News recall(Saves& saves);
    io::Assets::News compile(Saves& saves, const Save& save, std::stop_token stop);

    io::Assets& assets_;
    shader::Compiler& compiler_;
    std::optional<LastGood> last_good_;
    Jobs builders_{8};
    Jobs reader_{1}; ///< Last, because it adds to the others.
};

} // namespace ghost::nodes
