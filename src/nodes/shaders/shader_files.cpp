#include "nodes/shaders/shader_files.hpp"

#include "base/files.hpp"
#include "base/hash.hpp"
#include "nodes/shaders/compiled.hpp"
#include "shader/protocol.hpp"
#include "shader/readings.hpp"

#include <algorithm>
#include <utility>

namespace ghost::nodes {

using io::Assets;

struct ShaderFiles::Save {
    std::uint64_t number;
    std::string text;
    std::string trouble; ///< Why it could not be read.
};

/// One file's.
struct ShaderFiles::Saves {
    const std::string file;
    const shader::LoadOptions options;

    std::mutex mutex;          ///< Guards this group.
    std::vector<Save> untried; ///< Oldest first.
    std::uint64_t count = 0;
    std::size_t unended = 0; ///< Loads, as Assets counts them.
    std::stop_source stop;   ///< For the compile that is running.
    bool working = false;
    bool dropped = false;

    // These are the worker's.
    std::uint64_t judged = 0;    ///< The newest save whose error, or lack of one, has been told.
    std::uint64_t delivered = 0; ///< The hash of the last effect.

    void drop() {
        const std::scoped_lock lock(mutex);
        dropped = true;
        stop.request_stop();
    }
};

std::shared_ptr<Assets::Entry> ShaderFiles::open(std::string_view file, std::string_view name,
                                                 const shader::Device& device) {
    auto saves = std::make_shared<Saves>(std::string(file), shader::LoadOptions{std::string(name), device, live()});
    const std::shared_ptr<void> wanted(nullptr, [saves](void*) { saves->drop(); });
    return assets_.open(file, this, [this, saves, wanted](const std::shared_ptr<Assets::Entry>& entry) {
        reader_.add([this, saves, weak = std::weak_ptr(entry)] { read(saves, weak); });
    });
}

void ShaderFiles::read(const std::shared_ptr<Saves>& saves, std::weak_ptr<Assets::Entry> entry) {
    Save save{};
    try {
        save.text = read_file(saves->file, shader::Readings::most_file_bytes);
    } catch (const std::exception& error) {
        save.trouble = error.what();
    }
    const std::scoped_lock lock(saves->mutex);
    save.number = ++saves->count;
    std::erase_if(saves->untried, [&](const Save& older) { return older.text == save.text; });
    saves->untried.push_back(std::move(save));
    ++saves->unended;
    saves->stop.request_stop();
    if (!std::exchange(saves->working, true)) {
        builders_.add([this, saves, entry = std::move(entry)] { work(*saves, entry); });
    }
}

void ShaderFiles::work(Saves& saves, const std::weak_ptr<Assets::Entry>& entry) {
    if (live() && saves.judged == 0) {
        assets_.deliver(entry, recall(saves));
    }
    std::unique_lock lock(saves.mutex);
    while (saves.working) {
        const Save save = saves.untried.back();
        saves.stop = {};
        const std::stop_token stop = saves.stop.get_token();
        const bool dropped = saves.dropped;
        lock.unlock();
        Assets::News news = dropped ? Assets::News{} : compile(saves, save, stop);
        lock.lock();
        const bool good = news.error == "";
        const bool interrupted = !good && stop.stop_requested(); // It is tried again if every later save is broken.
        std::erase_if(saves.untried, [&](const Save& other) {
            return saves.dropped || (good ? other.number <= save.number : other.number == save.number && !interrupted);
        });
        if (interrupted || save.number < saves.judged) {
            news = {.content = std::move(news.content)};
        } else {
            saves.judged = save.number;
        }
        saves.working = !saves.untried.empty();
        news.ended = saves.working ? 0 : std::exchange(saves.unended, 0);
        assets_.deliver(entry, std::move(news));
    }
}

Assets::News ShaderFiles::recall(Saves& saves) try {
    const std::string bytes = last_good_ ? last_good_->find(saves.file) : "";
    if (bytes.empty()) {
        return {.ended = 0};
    }
    saves.delivered = hash(bytes);
    return {.content = std::make_shared<Compiled>(saves.file, shader::protocol::decode<shader::Effect>(bytes)),
            .ended = 0};
} catch (const Error&) {
    return {.ended = 0}; // The file itself comes next.
}

Assets::News ShaderFiles::compile(Saves& saves, const Save& save, std::stop_token stop) try {
    if (!save.trouble.empty()) {
        return {.error = save.trouble};
    }
    shader::LoadOptions options = saves.options;
    options.stop = std::move(stop);
    options.text = save.text;
    shader::Effect effect = compiler_.load(saves.file, options);
    Assets::News news{.error = "", .needs = other_sources(saves.file, effect)};
    news.needs->append_range(effect.absent);
    const std::string bytes = shader::protocol::encode(shader::protocol::Kind::done, effect);
    if (hash(bytes) != saves.delivered) {
        news.content = std::make_shared<Compiled>(saves.file, std::move(effect));
        if (last_good_) {
            last_good_->keep(saves.file, bytes);
        }
        saves.delivered = hash(bytes);
    }
    return news;
} catch (const shader::LoadError& error) {
    std::vector<std::string> needs = error.files();
    std::erase(needs, saves.file);
    return {.error = error.what(), .needs = std::move(needs)};
} catch (const std::exception& error) {
    return {.error = error.what()};
}

} // namespace ghost::nodes
