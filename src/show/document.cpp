#include "show/document.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "show/contents.hpp"
#include "show/json_text.hpp"
#include "show/reader.hpp"

namespace ghost::show {
namespace {

void write_nodes(std::string& out, const NodeTable& nodes) {
    out += '{';
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        out += index == 0 ? "\n    " : ",\n    ";
        json::write_member(out, nodes[index].node.name, nodes[index].text);
    }
    out += nodes.size() == 0 ? "}" : "\n  }";
}

} // namespace

Document::Document(std::shared_ptr<Contents> contents, std::filesystem::path file)
    : contents_(std::move(contents)), file_(std::move(file)) {}

Document Document::read(const std::filesystem::path& file) {
    std::string text;
    try {
        text = read_file(file, limits::show_bytes, read_padding);
    } catch (const Error& error) {
        throw Unreadable({.message = error.what()}); // The message names the file.
    }
    return parse(std::move(text), file);
}

Document Document::parse(std::string text, std::filesystem::path file) {
    auto contents = std::make_shared<Contents>(read_show(std::move(text), file.string(), Origin::file));
    return {std::move(contents), std::move(file)};
}

const Settings& Document::settings() const { return contents_->head->settings; }

std::size_t Document::size() const { return contents_->nodes.size(); }

const Node& Document::node(std::size_t index) const { return contents_->nodes[index].node; }

std::optional<std::size_t> Document::find(std::string_view name) const { return contents_->nodes.find(name); }

std::span<const Problem> Document::problems() const {
    ProblemList& list = *contents_->problems;
    std::call_once(list.gathered, [&] {
        list.problems = contents_->head->problems;
        for (std::size_t index = 0; index < size(); ++index) {
            if (const auto* problems = contents_->nodes[index].problems) {
                list.problems.append_range(*problems);
            }
        }
        for (Problem& problem : list.problems) {
            problem.file = file_.string();
        }
    });
    return list.problems;
}

std::string Document::text() const {
    std::string out;
    out.reserve(contents_->head->text.size() + contents_->nodes.bytes() + (size() * 16));
    for (const json::Member& member : json::members(contents_->head->text)) {
        out += out.empty() ? "{\n  " : ",\n  ";
        if (const std::string key = json::unquote(member.key); key == "nodes") {
            out += "\"nodes\": ";
            write_nodes(out, contents_->nodes);
        } else {
            json::write_member(out, key, member.value);
        }
    }
    out += "\n}\n";
    return out;
}

void Document::save(const std::filesystem::path& file) const {
    const std::string saved = text();
    if (saved.size() > limits::show_bytes) {
        fail("cannot write {}: it would be over the limit of {} MiB", file.string(), limits::show_bytes >> 20);
    }
    write_file(file, saved, Durability::power_cut);
}

Contents& Document::own_contents() { return own(contents_); }

} // namespace ghost::show
