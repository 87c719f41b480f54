#include "graph/declarations.hpp"

#include "base/jobs.hpp"
#include "graph/declaration_bytes.hpp"

#include <algorithm>
#include <ranges>

namespace ghost::graph {
namespace {

template <typename Key>
SealedDeclaration look_up(const std::map<Key, SealedDeclaration>& known, const Key& key) {
    const auto found = known.find(key);
    return found == known.end() ? nullptr : found->second;
}

/// What passes between processes. Nodes and files refer to declarations by their place.
struct Packed {
    std::vector<Declaration> declarations;
    std::vector<std::uint64_t> nodes;
    std::vector<std::size_t> of_nodes;
    std::vector<std::string> types;
    std::vector<std::size_t> of_files;

    void through(auto& stream) { transfer(stream, declarations, nodes, of_nodes, types, of_files); }
};

} // namespace

void PinRequests::add(PinRequest request, bool linked) {
    if (linked || std::exchange(waiting_[request.node], request.declaration) != request.declaration) {
        untaken_.push_back(std::move(request));
    }
}

Declarations::FileKey Declarations::key_of(std::string_view type, const std::string& file) {
    const std::filesystem::path path(file); // After a symbolic link, only the system knows where a ".." leads.
    return {std::string(type), std::ranges::contains(path, "..") ? path : path.lexically_normal()};
}

void Declarations::grant(const PinRequest& request) {
    nodes_[request.node] = request.declaration;
    files_[key_of(request.type, request.declaration->file)] = request.declaration;
}

SealedDeclaration Declarations::of(const File& file) const {
    return look_up(files_, key_of(file.first->name, file.second));
}

std::string_view Declarations::error(const File& file) const {
    const auto found = errors_.find(key_of(file.first->name, file.second));
    return found == errors_.end() ? std::string_view() : found->second;
}

SealedDeclaration Declarations::find(const DeclaredNode& node) const {
    if (overlooked_.contains(node.key)) {
        return nullptr;
    }
    const SealedDeclaration own = node.wired || rule_ == Rule::by_node ? look_up(nodes_, node.key) : nullptr;
    return own ? own : of({node.base, node.file});
}

void Declarations::resolve(std::span<DeclaredNode> nodes) {
    if (rule_ == Rule::reading) {
        read(std::vector(std::from_range, nodes | std::views::transform([](const DeclaredNode& node) {
                                              return File(node.base, node.file);
                                          })));
    }
    for (DeclaredNode& node : nodes) {
        node.declaration = find(node);
    }
    if (rule_ == Rule::by_node) {
        nodes_.clear();
        auto files = std::exchange(files_, {});
        for (const DeclaredNode& node : nodes) {
            if (node.declaration) {
                nodes_.emplace(node.key, node.declaration);
                files_.insert(files.extract(key_of(node.base->name, node.declaration->file)));
            }
        }
    }
}

bool Declarations::outdate(const DeclaredNodes* linked) const {
    const auto id = [](const SealedDeclaration& declaration) { return declaration ? declaration->id : 0; };
    return linked != nullptr && std::ranges::any_of(linked->nodes, [&](const DeclaredNode& node) {
               return id(find(node)) != id(node.declaration);
           });
}

void Declarations::read(std::span<const File> files) {
    Jobs jobs;
    for (const auto& [base, file] : files) {
        const FileKey key = key_of(base->name, file);
        if (!file.empty() && !files_.contains(key)) {
            jobs.add(
                [&, reader = base->declarer->read, &path = file, &declaration = files_[key], &error = errors_[key]] {
                    try {
                        declaration = reader(path);
                    } catch (const std::exception& failure) {
                        error = failure.what();
                    }
                });
        }
    }
    jobs.wait();
}

std::string Declarations::pack() const {
    if (nodes_.empty()) {
        return "";
    }
    Packed packed;
    std::map<const Declaration*, std::size_t> places;
    const auto place_of = [&](const SealedDeclaration& declaration) {
        const auto [place, added] = places.try_emplace(declaration.get(), places.size());
        if (added) {
            packed.declarations.push_back(*declaration);
        }
        return place->second;
    };
    for (const auto& [node, declaration] : nodes_) {
        packed.nodes.push_back(node);
        packed.of_nodes.push_back(place_of(declaration));
    }
    for (const auto& [key, declaration] : files_) {
        packed.types.push_back(key.first);
        packed.of_files.push_back(place_of(declaration));
    }
    ByteWriter writer;
    packed.through(writer);
    return std::move(writer.bytes);
}

void Declarations::unpack(std::string_view bytes) {
    Packed packed;
    ByteReader reader{bytes};
    packed.through(reader);
    std::vector<SealedDeclaration> sealed;
    sealed.reserve(packed.declarations.size());
    for (Declaration& declaration : packed.declarations) {
        sealed.push_back(std::make_shared<const Declaration>(std::move(declaration)));
    }
    *this = Declarations(rule_);
    for (const auto& [node, place] : std::views::zip(packed.nodes, packed.of_nodes)) {
        nodes_.emplace(node, sealed.at(place));
    }
    for (const auto& [type, place] : std::views::zip(packed.types, packed.of_files)) {
        files_.emplace(key_of(type, sealed.at(place)->file), sealed[place]);
    }
}

std::unique_ptr<DeclaredType> make_type(const NodeType& base, SealedDeclaration declaration) {
    auto type = std::make_unique<DeclaredType>(base, std::move(declaration));
    if (!type->declaration) {
        return type;
    }
    const Declaration& declared = *type->declaration;
    const auto choices = std::make_shared<std::vector<std::string_view>>();
    for (const auto* pins : {&declared.inputs, &declared.outputs}) {
        std::ranges::for_each(*pins, [&](const DeclaredPin& pin) { choices->append_range(pin.choices); });
    }
    std::span<const std::string_view> unused = *choices;
    for (const auto& [from, to] :
         {std::pair(&declared.inputs, &type->inputs), std::pair(&declared.outputs, &type->outputs)}) {
        for (const DeclaredPin& pin : *from) {
            to->push_back({.name = pin.name,
                           .type = pin.type,
                           .value = pin.value,
                           .text = pin.text,
                           .note = pin.note,
                           .choices = unused.first(pin.choices.size()),
                           .low = pin.low,
                           .high = pin.high,
                           .single = pin.single,
                           .takes_empty = !pin.single});
            unused = unused.subspan(pin.choices.size());
        }
    }
    type->choices = choices;
    type->timed = base.timed || declared.timed;
    type->paced = base.paced || declared.paced;
    return type;
}

} // namespace ghost::graph
