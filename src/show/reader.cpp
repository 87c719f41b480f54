#include "show/reader.hpp"

#include "base/limits.hpp"
#include "show/head.hpp"
#include "show/huge_pages.hpp"
#include "show/stray_keys.hpp"
#include "show/walker.hpp"

#include <fmt/format.h>

#include <forward_list>

namespace ghost::show {

static_assert(read_padding >= simdjson::SIMDJSON_PADDING);

/// What the views of one or more nodes point into.
struct Storage {
    explicit Storage(std::string json) : text(std::move(json)), arena((text.size() * 4) + 1, huge_pages()) {
        text.reserve(text.size() + read_padding);
    }

    std::string text;
    std::pmr::monotonic_buffer_resource arena;
    std::forward_list<std::vector<Problem>> problems;
};

namespace {

using Value = Walker::Value;
using Form = Input::Form;

/// Reads nodes one after another through the same scratch lists, so that each costs no allocation of its own.
class NodeReader {
public:
    /// Lines are counted from `base_line`.
    NodeReader(Source& source, Walker& walker, Storage& storage, std::uint32_t base_line)
        : source_(source), walker_(walker), storage_(storage), base_line_(base_line) {}

    /// Leaves the entry's text to the caller.
    Entry read(std::string_view name, std::string_view at, Value& value) {
        begin(name, at);
        if (*Walker::start(value) != '{') {
            walker_.skip(value);
            return not_an_object();
        }
        bool has_type = false;
        walker_.object(value, [&](std::string_view key, std::string_view key_at, Value& member) {
            const char* start = Walker::start(member);
            if (key == "type" && *start == '"') {
                node_.type = walker_.string(member);
                has_type = !node_.type.empty();
            } else if (key == "inputs" && *start == '{') {
                walker_.object(member, [&](auto pin, auto pin_at, Value& input) { read_input(pin, pin_at, input); });
            } else {
                walker_.skip(member);
                has_type = has_type || key == "type";
                check_other_key(key, line(key_at), walker_.since(start));
            }
        });
        if (!has_type) {
            report(Problem::Kind::error, node_.line, "", R"(it has no "type")");
        }
        return finish();
    }

    void begin(std::string_view name, std::string_view at) {
        node_.name = name;
        node_.type = {};
        node_.line = line(at);
        inputs_.clear();
        if (name.empty()) {
            report(Problem::Kind::error, node_.line, "", "a node's name cannot be empty");
        }
    }

    Entry not_an_object() {
        report(Problem::Kind::error, node_.line, "", R"(a node must be an object, such as {"type": "time.clock"})");
        return finish();
    }

private:
    std::uint32_t line(std::string_view at) { return base_line_ + source_.line(at); }

    void report(Problem::Kind kind, std::uint32_t at_line, std::string_view pin, std::string message) {
        problems_.push_back({.kind = kind,
                             .line = at_line,
                             .node = std::string(node_.name),
                             .pin = std::string(pin),
                             .message = std::move(message)});
    }

    Entry finish() {
        node_.inputs = walker_.copy(inputs_);
        return {.node = node_,
                .problems =
                    problems_.empty() ? nullptr : &storage_.problems.emplace_front(std::exchange(problems_, {}))};
    }

    void check_other_key(std::string_view key, std::uint32_t at_line, std::string_view value) {
        if (key == "type" || key == "inputs") {
            report(Problem::Kind::error, at_line, "",
                   fmt::format(R"("{}" must be {}, not {})", key, key == "type" ? "a string" : "an object",
                               json::excerpt(value)));
        } else if (std::string warning = stray_node_key(key, value); !warning.empty()) {
            report(Problem::Kind::warning, at_line, "", std::move(warning));
        }
    }

    void read_input(std::string_view name, std::string_view at, Value& value) {
        Input& input = inputs_.emplace_back();
        input.name = name;
        input.line = line(at);
        form_.reset();
        numbers_.clear();
        strings_.clear();
        row_ends_.clear();
        input.list = *Walker::start(value) == '[';
        if (input.list) {
            read_list(value);
        } else {
            read_item(value);
        }
        input.form = form_.value_or(Form::numbers);
        if (input.form != Form::other) {
            input.numbers = walker_.copy(numbers_);
            input.strings = walker_.copy(strings_);
            input.row_ends = walker_.copy(row_ends_);
        }
    }

    void read_list(Value& list) {
        std::size_t length = 0;
        walker_.array(list, [&](Value& element) {
            if (++length > limits::spread_length) {
                walker_.skip(element);
            } else if (*Walker::start(element) == '[') {
                walker_.array(element, [&](Value& item) { read_item(item); });
                row_ends_.push_back(static_cast<std::uint32_t>(numbers_.size()));
            } else {
                read_item(element);
            }
        });
        if (!row_ends_.empty() && (row_ends_.size() != length || !strings_.empty())) {
            form_ = Form::other;
        }
        if (length > limits::spread_length) {
            form_ = Form::other;
            report(Problem::Kind::error, inputs_.back().line, inputs_.back().name,
                   fmt::format("the list has {} elements, over the limit of {}", length, limits::spread_length));
        }
    }

    void read_item(Value& value) {
        Form form = Form::other;
        switch (*Walker::start(value)) {
        case '{':
            form = read_wire(value) ? Form::wires : Form::other;
            break;
        case '"':
            form = Form::strings;
            strings_.push_back(walker_.string(value));
            check_path(strings_.back());
            break;
        case 't':
        case 'f':
            form = Form::booleans;
            numbers_.push_back(value.get_bool().value() ? 1 : 0);
            break;
        case '[':
        case 'n':
            walker_.skip(value);
            break;
        default:
            form = Form::numbers;
            numbers_.push_back(value.get_double());
        }
        form_ = form_.value_or(form) == form ? form : Form::other;
    }

    /// A Windows path is valid JSON by accident when each of its bare backslashes is before b, f, n, r or t.
    void check_path(std::string_view text) {
        if (const Input& input = inputs_.back();
            input.name == "file" && text.find_first_of("\b\f\n\r\t") != std::string_view::npos) {
            report(Problem::Kind::warning, input.line, input.name, std::string(bare_backslash));
        }
    }

    bool read_wire(Value& value) {
        bool wire = false;
        std::string warning;
        walker_.object(value, [&](std::string_view key, std::string_view, Value& member) {
            if (key == "from" && *Walker::start(member) == '"') {
                wire = true;
                strings_.push_back(walker_.string(member));
            } else {
                walker_.skip(member);
                warning = warning.empty() ? near_miss(key, {"from"}) : warning;
            }
        });
        // Once for an input, however long its list.
        if (!wire && !warning.empty() && form_ != Form::other) {
            report(Problem::Kind::warning, inputs_.back().line, inputs_.back().name, std::move(warning));
        }
        return wire;
    }

    Source& source_;
    Walker& walker_;
    Storage& storage_;
    std::uint32_t base_line_;
    Node node_;
    std::vector<Input> inputs_;
    std::vector<Problem> problems_;
    std::optional<Form> form_; ///< What the items of the input being read have been so far.
    std::vector<double> numbers_;
    std::vector<std::string_view> strings_;
    std::vector<std::uint32_t> row_ends_;
};

void read_nodes(Source& source, Walker& walker, const std::shared_ptr<Storage>& storage, Value& value,
                NodeTable& nodes) {
    NodeReader reader(source, walker, *storage, 0);
    const std::shared_ptr<std::pmr::memory_resource> arena(storage, &storage->arena);
    walker.members(value, [&](std::string_view name, std::string_view at, Value& member) {
        if (nodes.size() == limits::nodes) {
            source.refuse(at, fmt::format("the show has more nodes than the limit of {}", limits::nodes));
        }
        const char* start = Walker::start(member);
        Entry entry = reader.read(name, at, member);
        entry.text = walker.since(start);
        nodes.append(std::move(entry), arena);
    });
    Walker::require(nodes.index_names());
}

} // namespace

Contents read_show(std::string text, std::string_view file, Origin origin) {
    if (text.size() > limits::show_bytes) {
        throw Unreadable({.file = std::string(file),
                          .message = fmt::format("the show is over the limit of {} MiB", limits::show_bytes >> 20)});
    }
    const auto storage = std::make_shared<Storage>(std::move(text));
    Source source(storage->text, file, origin);
    Walker walker(source, limits::json_depth, storage->arena);
    Contents contents{.storage = storage};
    std::vector<json::Member> members;
    const std::string_view root = walker.root([&](Value value) {
        if (*Walker::start(value) != '{') {
            return walker.skip(value);
        }
        walker.object(value, [&](std::string_view key, std::string_view at, Value& member) {
            const char* start = Walker::start(member);
            if (key == "nodes" && *start == '{') {
                read_nodes(source, walker, storage, member, contents.nodes);
            } else {
                walker.skip(member);
            }
            members.push_back({at, walker.since(start)});
        });
    });
    contents.head = std::make_shared<const Head>(read_head(source, root, members));
    return contents;
}

Entry read_node(std::string_view name, std::string text, std::uint32_t line) {
    const auto storage = std::make_shared<Storage>(std::move(text));
    Source source(storage->text, "", Origin::patch);
    Walker walker(source, limits::json_depth - 2, storage->arena);
    NodeReader reader(source, walker, *storage, line);
    const std::string_view kept_name = walker.keep(name);
    std::optional<Entry> entry;
    walker.root([&](Value value) { entry = reader.read(kept_name, source.text(), value); });
    if (!entry) {
        reader.begin(kept_name, source.text());
        entry = reader.not_an_object();
    }
    entry->text = storage->text;
    entry->storage = storage;
    return std::move(*entry);
}

std::string_view check_json(Source& source, std::uint32_t depth) {
    std::pmr::monotonic_buffer_resource arena;
    Walker walker(source, depth, arena);
    return walker.root([&](Value value) { walker.skip(value); });
}

std::string unescape(std::string_view string) {
    simdjson::ondemand::parser parser;
    const simdjson::padded_string padded(string);
    simdjson::ondemand::document document = parser.iterate(padded);
    return std::string(document.get_string().value());
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text); }

} // namespace ghost::show
