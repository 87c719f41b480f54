#include "cli/tools/named_files.hpp"

#include "base/files.hpp"
#include "base/nearest.hpp"
#include "cli/tools/output.hpp"
#include "graph/subpatch.hpp"
#include "show/clock_settings.hpp"
#include "video/sequence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <ranges>

namespace ghost::cli::tools {
namespace {

namespace fs = std::filesystem;
using graph::Outline;
using graph::Type;

constexpr std::string_view string_holder = "string.value";

bool takes_file(const Outline& outline, std::uint32_t item, std::size_t input) {
    const graph::NodeType& type = *outline.items[item].type;
    if (input != 0 || type.name != graph::subpatch::input) {
        return type.inputs[input].is_file;
    }
    const show::Input* declared = outline.sources_of(item)[1].literal();
    return declared != nullptr && std::ranges::contains(declared->strings, "file");
}

/// Whether the node gives out strings from this pin just as it took them in. It may choose among them.
bool passes_on(const graph::NodeType& type, const graph::Pin& pin) {
    return pin.type == Type::any || type.name == string_holder;
}

/// Follows inputs back to the literals that their strings come from. It visits each node once, over all calls.
class Tracer {
public:
    explicit Tracer(const Outline& outline) : outline_(outline) {}

    /// Returns false if some of the strings are computed.
    bool trace(Spot start, std::vector<Edge>& carried,
               const std::function<void(Spot, const std::string_view&)>& found) {
        bool literal = true;
        for (std::vector pending{start}; !pending.empty();) {
            const Spot spot = pending.back();
            pending.pop_back();
            if (const show::Input* input = spot.source->literal()) {
                std::ranges::for_each(input->strings, [&](const std::string_view& text) { found(spot, text); });
            }
            for (const Outline::Wire& wire : outline_.wires_of(*spot.source)) {
                const graph::NodeType& type = *outline_.items[wire.item].type;
                if (!passes_on(type, type.outputs[wire.output])) {
                    literal = false;
                    continue;
                }
                carried.push_back({wire.item, spot.item});
                const auto sources = visited_.insert(wire.item).second ? outline_.sources_of(wire.item)
                                                                       : std::span<const Outline::Source>();
                for (std::size_t pin = 0; pin < sources.size(); ++pin) {
                    // What a subpatch takes as a file is a whole path from there on, and is traced by itself.
                    if (passes_on(type, type.inputs[pin]) && !takes_file(outline_, wire.item, pin)) {
                        pending.push_back({wire.item, &sources[pin]});
                    }
                }
            }
        }
        return literal;
    }

private:
    const Outline& outline_;
    std::set<std::uint32_t> visited_;
};

NamedFile examine(fs::path path, fs::path real) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    NamedFile file{std::move(path), std::move(real)};
    if (video::Sequence::is_pattern(file.path) && !video::Sequence(file.path).files.empty()) {
        file.sequence = true;
    } else if (error) {
        file.fault = error.message();
    } else if (!fs::is_regular_file(status)) {
        file.fault = fs::is_directory(status) ? "it is a folder" : "it is not a regular file";
    } else if (!std::ifstream(file.path)) {
        file.fault = std::generic_category().message(errno);
    } else {
        file.bytes = fs::file_size(file.path);
    }
    return file;
}

std::string nearest_file(const fs::path& missing) {
    std::error_code error;
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(missing.parent_path(), error)) {
        names.insert(entry.path().filename());
    }
    const std::string typed = missing.filename();
    Nearest nearest(typed);
    std::ranges::for_each(names, [&](const std::string& name) { nearest.offer(name); });
    if (typed.contains('\\')) {
        return "; write / between folders";
    }
    return names.contains(typed) ? "" : nearest.hint();
}

/// Reads each file that is set on a node with a declarer, or that a wire may carry to one.
void read_declared(const Outline& outline, graph::Declarations& declarations, NamedFiles& named,
                   const std::function<std::uint32_t(const fs::path&)>& add) {
    const Wiring upstream(outline.items.size(), named.carried, Wiring::Way::upstream);
    std::map<const graph::NodeType*, std::vector<bool>> feeds;
    for (const graph::DeclaredNode& node : outline.declared->nodes) {
        std::vector<bool>& marks = feeds.try_emplace(node.base, outline.items.size()).first->second;
        marks[node.item] = true;
        upstream.mark_from(node.item, marks);
    }
    std::vector<graph::Declarations::File> files;
    std::vector<Mention*> mentions;
    for (const auto& [type, marks] : feeds) {
        for (Mention& mention : named.mentions) {
            if (marks[mention.spot.item] && named.files[mention.file].fault.empty()) {
                files.emplace_back(type, fs::path(mention.base->folder) / *mention.text);
                mentions.push_back(&mention);
            }
        }
    }
    declarations.read(files);
    for (const auto& [file, mention] : std::views::zip(files, mentions)) {
        mention->error = declarations.error(file);
        const graph::SealedDeclaration declaration = declarations.of(file);
        const fs::path path = fs::path(file.second).lexically_normal();
        for (const fs::path need : declaration ? std::span(declaration->needs) : std::span<const std::string>()) {
            const std::uint32_t index = add(need);
            if (const std::string& fault = named.files[index].fault; !fault.empty()) {
                mention->error =
                    fmt::format("{} needs {}, which cannot be read: {}", *mention->text, need.string(), fault);
            } else if (index != mention->file) {
                mention->needs.emplace_back(need.lexically_normal().lexically_relative(path.parent_path()), index);
            }
        }
    }
}

void add_sequences(NamedFiles& named, const std::function<std::uint32_t(const fs::path&)>& add) {
    for (Mention& mention : named.mentions) {
        if (named.files[mention.file].sequence) {
            for (const fs::path picture : video::Sequence(named.files[mention.file].path).files) {
                mention.needs.emplace_back(picture.filename(), add(picture));
            }
        }
    }
}

} // namespace

show::Problem Spot::problem(const Outline& outline, std::string message, show::Problem::Kind kind) const {
    if (source == nullptr) {
        std::string name(setting.substr(1));
        std::ranges::replace(name, '/', '.');
        return {.kind = kind,
                .file = outline.scopes[0].unit->document->file(),
                .message = fmt::format(R"("{}": {})", name, message)};
    }
    return {.kind = kind,
            .file = outline.unit(source->written_in).document->file(),
            .line = source->input->line,
            .node = outline.path(source->written_in),
            .pin = std::string(source->input->name),
            .message = std::move(message)};
}

NamedFiles find_files(const Outline& outline, graph::Declarations& declarations) {
    NamedFiles named;
    std::unordered_map<std::string, std::uint32_t> by_path;
    std::unordered_map<std::string, std::uint32_t> by_real_path;
    const auto add = [&](const fs::path& path) {
        const auto [known, added] = by_path.try_emplace(path);
        if (added) {
            NamedFile file = examine(path, real_path(path));
            const auto next = static_cast<std::uint32_t>(named.files.size());
            // A spelling that fails, as through a folder that is not there, says nothing about the others.
            known->second = file.fault.empty() ? by_real_path.try_emplace(file.real, next).first->second : next;
            if (known->second == next) {
                named.files.push_back(std::move(file));
            }
        }
        return known->second;
    };
    std::map<const Outline::Unit*, Tracer> tracers; // A string names another file against another folder.
    for (std::uint32_t item = 0; item < outline.items.size(); ++item) {
        const auto sources = outline.sources_of(item);
        for (std::size_t pin = 0; pin < sources.size(); ++pin) {
            if (sources[pin].input == nullptr || !takes_file(outline, item, pin)) {
                continue;
            }
            const Outline::Unit* base = &outline.unit(sources[pin].written_in);
            const auto found = [&](Spot spot, const std::string_view& text) {
                if (!text.empty() && !text.contains('\0')) {
                    named.mentions.push_back({spot, &text, base, add(fs::path(base->folder) / text)});
                }
            };
            if (!tracers.try_emplace(base, outline).first->second.trace({item, &sources[pin]}, named.carried, found)) {
                named.computed.push_back({item, &sources[pin]});
            }
        }
    }
    add_sequences(named, add);
    if (outline.declared) {
        read_declared(outline, declarations, named, add);
    }
    const Outline::Unit* show = outline.scopes[0].unit;
    const show::Settings& settings = show->document->settings();
    for (const auto& [setting, path] : {std::pair("/safe_image", std::string_view(settings.safe_image)),
                                        std::pair("/clock/ltc/file", show::ltc_file(settings))}) {
        if (!path.empty()) {
            named.mentions.push_back({{graph::none, nullptr, setting},
                                      &named.settings.emplace_back(path),
                                      show,
                                      add(fs::path(show->folder) / path)});
        }
    }
    return named;
}

std::set<const std::string_view*> find_texts(const Outline& outline) {
    std::set<const std::string_view*> texts;
    std::vector<Edge> carried;
    Tracer tracer(outline);
    for (std::uint32_t item = 0; item < outline.items.size(); ++item) {
        const auto sources = outline.sources_of(item);
        for (std::size_t pin = 0; pin < sources.size(); ++pin) {
            const graph::NodeType& type = *outline.items[item].type;
            if (type.inputs[pin].type == Type::string && !type.inputs[pin].is_file && type.name != string_holder) {
                tracer.trace({item, &sources[pin]}, carried,
                             [&](Spot, const std::string_view& text) { texts.insert(&text); });
            }
        }
    }
    return texts;
}

std::vector<show::Problem> unreadable_files(const Outline& outline, const NamedFiles& named) {
    std::vector<show::Problem> problems;
    std::set<std::pair<const std::string_view*, std::uint32_t>> told;
    for (const Mention& mention : named.mentions) {
        const NamedFile& file = named.files[mention.file];
        if (!mention.error.empty() && told.emplace(mention.text, mention.file).second) {
            problems.push_back(mention.spot.problem(outline, mention.error));
        } else if (!file.fault.empty() && told.emplace(mention.text, mention.file).second) {
            problems.push_back(mention.spot.problem(
                outline, fmt::format("cannot read {}: {}{}",
                                     (mention.base->document->file().parent_path() / *mention.text).string(),
                                     file.fault, problems.size() < most_listed ? nearest_file(file.path) : "")));
        }
    }
    return problems;
}

} // namespace ghost::cli::tools
