#include "editor/model/client.hpp"

#include <fmt/format.h>

#include <algorithm>

/// How a Client keeps its copy of the show, and edits it.
namespace ghost::editor {

using namespace std::chrono_literals;

Client::Client(Descriptor socket, std::function<void()> wake) : link_(std::move(socket), std::move(wake)) {
    const std::string types = ask("node_types");
    for (const Value description : Value{types}["types"].items()) {
        const SharedType type = read_type(description);
        catalog_[type->name] = type;
    }
    read_show();
    follow_changes();
    follow_events(0, true);
}

std::string Client::ask(std::string_view name, std::string_view arguments) {
    Reply reply = link_.ask(name, arguments);
    if (!reply.error.empty()) {
        throw Error(reply.error);
    }
    return std::move(reply.json);
}

void Client::read_show() {
    const std::string info = ask("show_info");
    const std::filesystem::path file = Value{info}["file"].string();
    show::Document document = show::Document::parse(R"({"ghostlight": 1, "nodes": {}})", file);
    for (double offset = 0; offset >= 0;) {
        const std::string reply = ask("show_get", fmt::format(R"({{"offset":{}}})", spell(offset)));
        const Value page{reply};
        const double revision = page["revision"].number();
        if (offset == 0) {
            document = show::Document::parse(std::string(page["value"].text), file);
        } else if (revision == revision_) {
            Patch rest;
            for (const auto& [name, node] : page["value"]["nodes"].members()) {
                rest.add(node_path(name), node.text);
            }
            show::apply_patch(document, rest.text(), {show::PatchKind::replay});
        }
        offset = offset != 0 && revision != revision_ ? 0 : page["next_offset"].number(-1);
        revision_ = revision;
    }
    if (levels_.empty() || file != file_) {
        levels_.clear();
        done_.clear();
        undone_.clear();
        levels_.push_back(std::make_unique<Level>(Graph(document), Value{info}["folder"].string()));
    }
    file_ = file;
    process_id_ = Value{info}["pid"].integer();
    levels_.resize(1);
    subpatches_.clear();
    show().document = std::move(document);
    show().rebuild(typer(level()));
    take_info({info});
    ++epoch_;
    touch();
}

void Client::take_changes(Value reply) {
    std::vector<std::string> patches;
    bool structure = false;
    try {
        if (reply["missed"].flag() && reply["revision"].number() > revision_) {
            fail("changes were missed");
        }
        for (const Value change : reply["changes"].items()) {
            if (const double revision = change["revision"].number(); revision > revision_) {
                const std::string& patch = patches.emplace_back(change["patch"].text);
                structure |= show::apply_patch(show().document, patch, {show::PatchKind::replay}).structure;
                revision_ = revision;
            }
        }
    } catch (const Error&) {
        read_show();
        return;
    }
    if (!patches.empty()) {
        show().follow(patches, structure, typer(*levels_.front()));
        if (levels_.size() > 1 && show().find(levels_[1]->node) == nullptr) {
            levels_.resize(1);
        }
        status_due_ = std::min(status_due_, Clock::now() + 50ms);
        ++epoch_;
        touch();
    }
}

void Client::catch_up() {
    const std::string info = ask("show_info");
    while (revision_ < Value{info}["revision"].number()) {
        take_changes({ask("show_changes", fmt::format(R"({{"after":{}}})", spell(revision_)))});
    }
    take_info({info});
}

void Client::follow_changes() {
    link_.call("show_changes", fmt::format(R"({{"after":{},"wait_ms":3600000}})", spell(revision_)),
               [this](const Reply& reply) {
                   if (reply.error.empty()) {
                       follow_changes_after({reply.json});
                   }
               });
}

void Client::follow_changes_after(Value reply) try {
    take_changes(reply);
    follow_changes();
} catch (const Error& error) {
    notify(error.what(), true);
    follow_changes();
}

void Client::take_info(Value info) {
    if (info["revision"].number() == revision_) {
        const bool edited = info["edited"].flag() && revision_ != clean_revision_;
        changes_ += std::exchange(edited_, edited) != edited ? 1 : 0;
    }
    if (std::exchange(links_, info["links"].number()) == info["links"].number()) {
        return;
    }
    ++epoch_;
    Reply reply = link_.ask("declared_pins");
    std::vector<std::string_view> types; // Their order means nothing.
    std::ranges::transform(Value{reply.json}["types"].items(), std::back_inserter(types), &Value::text);
    std::ranges::sort(types);
    std::string text;
    std::ranges::for_each(types, [&](std::string_view type) { text += type; });
    if (reply.error.empty() && std::exchange(declared_text_, text) != text) {
        declared_.clear();
        for (const std::string_view description : types) {
            const SharedType type = read_type({description});
            for (const std::string& node : Value{description}["nodes"].strings()) {
                declared_[node] = type;
            }
        }
        retype();
    }
}

void Client::retype() {
    for (const auto& level : levels_) {
        level->graph.follow({}, true, typer(*level));
    }
    touch();
}

Graph::Typer Client::typer(const Level& level) {
    return [this, &level](const show::Node& node) -> SharedType {
        const auto known = catalog_.find(node.type);
        if (known == catalog_.end()) {
            return nullptr;
        }
        if (known->second->inputs.empty() || !known->second->inputs[0].is_file) {
            return known->second;
        }
        const auto file = std::ranges::find(node.inputs, "file", &show::Input::name);
        if (node.type == "subpatch" && file != node.inputs.end() && file->form == show::Input::Form::strings &&
            !file->strings.empty()) {
            return subpatch(level.folder / file->strings[0]);
        }
        const auto declared = declared_.find(level.prefix + std::string(node.name));
        return declared != declared_.end() && declared->second->name == node.type ? declared->second : known->second;
    };
}

SharedType Client::subpatch(const std::filesystem::path& file) {
    SharedType& type = subpatches_[file];
    if (type == nullptr) {
        const SharedType plain = catalog_.at("subpatch");
        try {
            const std::string reply = ask("file_read", fmt::format(R"({{"file":{}}})", quote(file.native())));
            type = subpatch_type(*plain, show::Document::parse(Value{reply}["text"].string(), file));
        } catch (const Error&) { // The show has the same error, on the node.
            type = plain;
        }
    }
    return type;
}

void Client::enter(const Node& subpatch) try {
    const std::string written = graph().setting(subpatch, "file");
    const std::string reply =
        ask("file_read", fmt::format(R"({{"file":{}}})", quote((level().folder / Value{written}.string()).native())));
    const std::filesystem::path file = Value{reply}["file"].string();
    auto inner =
        std::make_unique<Level>(Graph(show::Document::parse(Value{reply}["text"].string(), file)), file.parent_path(),
                                subpatch.name, level().prefix + subpatch.name + '/', Value{reply}["hash"].string());
    inner->graph.rebuild(typer(*inner));
    levels_.push_back(std::move(inner));
    ++epoch_;
    touch();
} catch (const Error& error) {
    notify(error.what(), true);
}

void Client::leave(std::size_t levels_left) {
    levels_.resize(std::clamp<std::size_t>(levels_left, 1, levels_.size()));
    ++epoch_;
    touch();
}

void Client::reread_subpatches() {
    subpatches_.clear();
    for (std::size_t depth = 1; depth < levels_.size(); ++depth) {
        Level& inner = *levels_[depth];
        const std::filesystem::path file = inner.graph.document.file();
        try {
            const std::string reply = ask("file_read", fmt::format(R"({{"file":{}}})", quote(file.native())));
            if (const std::string hash = Value{reply}["hash"].string(); hash != inner.hash) {
                inner.graph.document = show::Document::parse(Value{reply}["text"].string(), file);
                inner.graph.rebuild(typer(inner));
                inner.hash = hash;
            }
        } catch (const Error&) { // It is broken or gone, and the show says so.
            levels_.resize(depth);
        }
    }
    retype();
    ++epoch_;
}

std::optional<std::string> Client::command(std::string_view name, std::string_view arguments) try {
    std::string reply = ask(name, arguments);
    catch_up();
    status_due_ = {};
    return reply;
} catch (const Error& error) {
    notify(error.what(), true);
    return std::nullopt;
}

void Client::send(std::string_view name, std::string_view arguments, std::function<void(Value)> done) {
    link_.call(name, arguments, [this, done = std::move(done)](const Reply& reply) {
        status_due_ = {};
        ++epoch_;
        if (!reply.error.empty()) {
            notify(reply.error, true);
        } else if (done) {
            done({reply.json});
        }
    });
}

} // namespace ghost::editor
