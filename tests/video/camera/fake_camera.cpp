// Preloaded, it makes the file that FAKE_CAMERA names answer as a Video4Linux camera of 32 by 32 YUYV pixels. Every
// picture is the file's content, and the camera is unplugged while the file is missing.
#include <linux/videodev2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>

namespace {

constexpr unsigned side = 32;
constexpr unsigned bytes = side * side * 2;

int refuse(int reason) {
    errno = reason;
    return -1;
}

int answer(unsigned request, void* argument) {
    static unsigned pictures = 0;
    switch (request) {
    case VIDIOC_QUERYCAP:
        static_cast<v4l2_capability*>(argument)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
        static_cast<v4l2_format*>(argument)->fmt.pix = {side, side, V4L2_PIX_FMT_YUYV, V4L2_FIELD_NONE};
        return 0;
    case VIDIOC_REQBUFS:
        static_cast<v4l2_requestbuffers*>(argument)->count = 4;
        return 0;
    case VIDIOC_QUERYBUF:
        static_cast<v4l2_buffer*>(argument)->length = bytes;
        return 0;
    case VIDIOC_DQBUF:
        usleep(10'000);
        *static_cast<v4l2_buffer*>(argument) = {.index = ++pictures % 4, .bytesused = bytes, .timestamp = {pictures}};
        return 0;
    case VIDIOC_G_STD:
        return refuse(ENODATA);
    case VIDIOC_ENUMSTD:
    case VIDIOC_ENUM_FMT:
        return refuse(EINVAL);
    default:
        return 0;
    }
}

} // namespace

extern "C" int ioctl(int descriptor, unsigned long request, ...) { // NOLINT(modernize-avoid-variadic-functions)
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    if (_IOC_TYPE(request) != 'V') {
        return static_cast<int>(syscall(SYS_ioctl, descriptor, request, argument));
    }
    const char* file = std::getenv("FAKE_CAMERA"); // NOLINT(concurrency-mt-unsafe): nothing sets variables
    return file != nullptr && access(file, F_OK) == 0 ? answer(static_cast<unsigned>(request), argument)
                                                      : refuse(ENODEV);
}
