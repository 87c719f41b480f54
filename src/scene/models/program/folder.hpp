#pragma once

#include <assimp/IOSystem.hpp>

#include <filesystem>
#include <list>
#include <optional>
#include <set>
#include <string>

namespace ghost::scene::importing {

/// The files around a model, as Assimp reaches them.
class Folder final : public Assimp::IOSystem {
public:
    explicit Folder(std::filesystem::path model) : model_(std::move(model)) {}

    /// The file that a model means by this name, which may have been written on another machine: with backslashes or
    /// percent signs, in another case, or with a folder that is not here.
    std::optional<std::filesystem::path> find(std::string name) const;
    /// Those that were found, and the first places of those that were not.
    const std::set<std::string>& needs() const { return needs_; }

    bool Exists(const char* name) const override { return find(name).has_value(); }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

private:
    std::filesystem::path model_;
    mutable std::set<std::string> needs_;
    std::list<std::pair<std::filesystem::path, std::string>> contents_;
};

} // namespace ghost::scene::importing
