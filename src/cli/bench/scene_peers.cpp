#include "cli/bench/scene_peers.hpp"

#include "base/files.hpp"
#include "base/log.hpp"
#include "cli/bench/scene_file.hpp"
#include "cli/tools/temporary_folder.hpp"

#include <nlohmann/json.hpp>

namespace ghost::cli::bench {

void add_scene_peers(const std::string& show, const Pixels& picture, const Setup& setup, Result& result) {
    const tools::TemporaryFolder temporary(std::filesystem::temp_directory_path());
    write_file(temporary.path() / "scene.bin", scene_file(show, setup), Durability::crash);
    write_file(temporary.path() / "ghostlight.rgba", {reinterpret_cast<const char*>(picture.data()), picture.size()},
               Durability::crash);
    const Peer faster = run_peer("scene", setup, result.report.gpu, temporary.path());
    const Json reply = Json::parse(faster.json);
    for (const Json& reason : reply.at("left_out")) {
        log::warning("left out: {}", reason.get<std::string>());
    }
    for (const auto& [key, peer] : reply.at("peers").items()) {
        result.quality.push_back(at_most(key + "_differs", peer.at("check"), 0.06));
        result.targets.push_back({key + "_ms", peer.at("ms")});
    }
    if (!reply.at("peers").empty()) {
        result.targets.push_back(at_most("share_of_peer", result.report.frame_ms.mean / faster.ms, 0.5));
        result.peer = faster;
    }
}

} // namespace ghost::cli::bench
