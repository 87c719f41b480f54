#include "video/helper/program/camera.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstring>
#include <map>
#include <span>

namespace ghost::video {
namespace {

/// libavdevice needs as many libraries again as the rest of FFmpeg, so it is loaded only for a camera.
void* find_function(const char* name) {
    static void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_NOW);
    if (library == nullptr) {
        fail("this package of Ghostlight reads no cameras");
    }
    return dlsym(library, name);
}

#define GHOST_AVDEVICE(function) reinterpret_cast<decltype(&(function))>(find_function(#function))

std::string find_device(const AVInputFormat* format, const std::string& name) {
    AVDeviceInfoList* list = nullptr;
    GHOST_AVDEVICE(avdevice_list_input_sources)(format, nullptr, nullptr, &list);
    std::map<std::string, std::string> present; // By path, since the system lists them in any order.
    for (int index = 0; list != nullptr && index < list->nb_devices; ++index) {
        present.emplace(list->devices[index]->device_name, list->devices[index]->device_description);
    }
    std::string names;
    for (const auto& [path, description] : present) {
        if (name == any_camera || strcasestr(description.c_str(), name.c_str()) != nullptr) {
            return path;
        }
        names += fmt::format("{} \"{}\"", names.empty() ? "; there is" : ",", description);
    }
    fail("there is no such camera{}", names);
}

} // namespace

Input open_camera(const Origin& origin) {
    GHOST_AVDEVICE(avdevice_register_all)();
    const AVInputFormat* format = av_find_input_format("video4linux2");
    const std::string device = origin.name.starts_with('/') ? origin.name : find_device(format, origin.name);
    AVFormatContext* input = nullptr;
    int result = -1;
    // Over USB, only compressed pictures come at the full rate.
    for (const char* kind : {"mjpeg", ""}) {
        Options options{};
        if (*kind != 0) {
            options.set("input_format", kind);
        }
        if (origin.size.area() != 0) {
            options.set("video_size", fmt::format("{}x{}", origin.size.width, origin.size.height));
        }
        if (origin.fps > 0) {
            options.set("framerate", fmt::format("{}", origin.fps));
        }
        result = result < 0 ? avformat_open_input(&input, device.c_str(), format, options.get()) : result;
    }
    check(result, "cannot open the camera");
    return Input(input);
}

} // namespace ghost::video
