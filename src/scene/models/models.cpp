#include "scene/models/models.hpp"

#include "scene/models/model.hpp"

namespace ghost::scene {
namespace {

io::Assets::News load(const std::filesystem::path& file, Reading reading) {
    ModelReply reply = read_model(file, reading);
    io::Assets::News news{.error = reply.error, .needs = std::move(reply.needs)};
    try {
        news.content = reply.error.empty() ? std::make_shared<Model>(std::move(reply.model), file) : nullptr;
    } catch (const std::exception& error) {
        news.error = error.what();
    }
    return news;
}

} // namespace

std::shared_ptr<io::Assets::Entry> Models::open(std::string_view file, Reading reading) {
    const auto start = [this, path = std::filesystem::path(file),
                        reading](const std::shared_ptr<io::Assets::Entry>& entry) {
        jobs_.add([this, path, reading, weak = std::weak_ptr(entry), number = entry->loads] {
            io::Assets::News news = weak.expired() ? io::Assets::News() : load(path, reading);
            news.if_latest = number;
            assets_.deliver(weak, std::move(news));
        });
    };
    return assets_.open(file, &kinds_.at(std::to_underlying(reading)), start);
}

} // namespace ghost::scene
