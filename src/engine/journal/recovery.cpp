#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "engine/journal.hpp"
#include "engine/journal/writer.hpp"
#include "engine/journaled.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <algorithm>

/// What a Journal does with those that other hosts left.
namespace ghost::engine {

void Journal::find_left() {
    try {
        left_ = document_ == nullptr ? std::vector<journal::Left>() : journal::find_left(file_);
    } catch (const std::exception&) { // With no state folder there are none, and the first edit reports why.
        left_.clear();
    }
}

Json Journal::status() const {
    Json recoverable = Json::array();
    for (const journal::Left& left : left_) {
        const auto written = std::chrono::floor<std::chrono::seconds>(std::chrono::file_clock::to_sys(left.written));
        recoverable.push_back(
            {{"name", left.name}, {"time", fmt::format("{:%FT%TZ}", written)}, {"interrupted", left.interrupted}});
    }
    const std::string error = writer_ ? writer_->error() : "";
    return {{"recoverable", std::move(recoverable)}, {"error", error.empty() ? Json() : Json(error)}};
}

Json Journal::recover(std::string_view client, const std::optional<std::string>& name, bool discard) {
    if (document_ == nullptr) {
        fail("this show keeps no journal");
    }
    find_left();
    const auto found = name ? std::ranges::find(left_, *name, &journal::Left::name) : left_.begin();
    if (found == left_.end()) {
        fail("there are no unsaved edits to recover{}", name ? " under that name; status lists them" : "");
    }
    const std::string chosen = found->name;
    const std::int64_t revision = document_->revision();
    const bool whole = discard || apply(client, chosen);
    if (!whole) {
        journal::set_aside(chosen);
        found->interrupted = false;
    } else if (discard || !document_->edited()) {
        journal::erase(chosen);
    } else {
        writer_->supersede(chosen);
        rebased();
    }
    if (whole) {
        left_.erase(found);
    }
    return {{"name", chosen},
            {"changed", document_->revision() != revision},
            {"damaged", !whole},
            {"revision", document_->revision()}};
}

bool Journal::apply(std::string_view client, const std::string& name) {
    std::string edited;
    try {
        const std::string bytes = journal::read(name);
        const journal::Contents contents = journal::decode(bytes);
        if (contents.base.empty()) {
            fail("it is damaged before its first edit");
        }
        document_->take_in_edits(client, contents.base, contents.patches, edited);
        return !contents.damaged;
    } catch (const Error& error) {
        if (edited.empty()) {
            fail("the journal {} in {} cannot be recovered: {}", name, journal::folder().string(), error.what());
        }
        const std::filesystem::path copy = journal::path_of(name, journal::copy_suffix);
        write_file(copy, edited, Durability::crash);
        fail("the journal cannot be recovered: {}\nThe {} with its edits is in {}; compare the two{}", error.what(),
             document_->noun(), copy.string(), document_->noun() == "show" ? " with ghostlight diff" : "");
    }
}

void Journal::resume() {
    if (left_.empty() || !left_.front().interrupted) {
        return;
    }
    try {
        const bool damaged = recover("recovery", left_.front().name, false)["damaged"];
        log::info("recovered the unsaved edits{}", damaged ? ", up to a place where their journal is damaged" : "");
    } catch (const std::exception& error) {
        log::error("the {} plays as its file has it, because {}", document_->noun(), error.what());
    }
}

} // namespace ghost::engine
