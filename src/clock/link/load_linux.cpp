#include "base/error.hpp"
#include "base/files.hpp"
#include "clock/link/load.hpp"

#include <dlfcn.h>

namespace ghost::clock {

std::unique_ptr<LinkPeer> open_link() {
    const std::filesystem::path file = program_file().parent_path() / "../lib/ghostlight/libghostlight-link.so";
    void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* open = module != nullptr ? dlsym(module, "ghostlight_link_peer") : nullptr;
    if (open == nullptr) {
        fail("cannot load the Link module: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
    }
    return std::unique_ptr<LinkPeer>(reinterpret_cast<decltype(ghostlight_link_peer)*>(open)());
}

} // namespace ghost::clock
