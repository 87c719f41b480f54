#include "show/summary.hpp"

#include "show/clock_settings.hpp"
#include "show/head.hpp"

#include <algorithm>
#include <unordered_map>

namespace ghost::show {
namespace {

struct Setting {
    const Input* input = nullptr;
    std::string_view text;

    bool wired() const { return input != nullptr && input->form == Input::Form::wires; }
};

/// A node's inputs with their text, which alone tells apart those of no known form.
std::vector<Setting> settings_of(const Entry& entry) {
    const auto written = json::members(json::find(json::members(entry.text), "inputs"));
    std::vector<Setting> settings;
    for (const Input& input : entry.node.inputs) {
        settings.push_back({&input, written[settings.size()].value});
    }
    return settings;
}

void compare(std::string_view node, std::string_view pin, const Setting& a, const Setting& b, Change& change) {
    if (a.wired() && b.wired()) {
        change.structure |= a.input->list != b.input->list || !std::ranges::equal(a.input->strings, b.input->strings);
    } else if (a.wired() || b.wired()) {
        change.structure = true;
    } else if (!json::equal(a.text, b.text)) {
        change.values.push_back({std::string(node), std::string(pin)});
    }
}

} // namespace

void summarise(const Entry& before, const Entry& after, Change& change) {
    change.structure |= before.node.type != after.node.type;
    std::unordered_map<std::string_view, Setting> unmatched;
    for (const Setting& setting : settings_of(before)) {
        unmatched.emplace(setting.input->name, setting);
    }
    for (const Setting& setting : settings_of(after)) {
        const auto old = unmatched.extract(setting.input->name);
        compare(after.node.name, setting.input->name, old ? old.mapped() : Setting{}, setting, change);
    }
    for (const Input& input : before.node.inputs) {
        if (const auto removed = unmatched.find(input.name); removed != unmatched.end()) {
            compare(after.node.name, input.name, removed->second, {}, change);
        }
    }
}

void summarise(const Head& before, const Head& after, Change& change) {
    change.settings |= settings_differ(before, after);
    change.structure |= before.settings.output != after.settings.output;
    change.structure |= before.settings.safe_image != after.settings.safe_image; // The show names other files.
    change.structure |= ltc_file(before.settings) != ltc_file(after.settings);
}

} // namespace ghost::show
