#include "kit.hpp"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <atomic>

namespace {

std::atomic<VkResult> next_submit = VK_SUCCESS;
std::atomic<VkResult> next_device = VK_SUCCESS;
std::atomic<VkResult> next_view = VK_SUCCESS;

/// Returns the planted failure, once, and otherwise calls the loader's function of this name.
template <typename... Arguments>
VkResult fail_or_call(std::atomic<VkResult>& planted, const char* name, Arguments... arguments) {
    const VkResult result = planted.exchange(VK_SUCCESS);
    return result != VK_SUCCESS ? result
                                : reinterpret_cast<VkResult (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace

// In this program, these stand before the loader's.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): Vulkan's names
VkResult vkQueueSubmit2(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* submits, VkFence fence) {
    return fail_or_call(next_submit, "vkQueueSubmit2", queue, count, submits, fence);
}

VkResult vkCreateDevice(VkPhysicalDevice adapter, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* memory,
                        VkDevice* device) {
    return fail_or_call(next_device, "vkCreateDevice", adapter, info, memory, device);
}

VkResult vkCreateImageView(VkDevice device, const VkImageViewCreateInfo* info, const VkAllocationCallbacks* memory,
                           VkImageView* view) {
    return fail_or_call(next_view, "vkCreateImageView", device, info, memory, view);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

namespace ghost::test {
namespace {

using namespace gpu;

TEST(Device, ComesBackFromALossThroughRebuildsThatFail) {
    Gpu gpu;
    const Image loaded = gpu.create_image(small_floats, contents(std::vector(small_floats.size.area(), 7.0F)));
    const Image spare = gpu.create_image(small_floats);
    const Readback lost = gpu.read_back(chain(gpu, loaded, 1));
    next_submit = VK_ERROR_DEVICE_LOST;
    EXPECT_THROW(gpu.submit(), DeviceLost);
    EXPECT_THROW(lost.wait(), DeviceLost);
    EXPECT_THROW(chain(gpu, loaded, 1), DeviceLost);

    next_device = VK_ERROR_INITIALIZATION_FAILED;
    EXPECT_THAT([&] { gpu.rebuild(); }, fails_with("cannot open the GPU"));
    next_view = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    EXPECT_THROW(gpu.rebuild(), OutOfMemory);
    EXPECT_THROW(gpu.submit(), DeviceLost);
    gpu.destroy(spare);

    gpu.rebuild();
    EXPECT_EQ(gpu.epoch(), 1);
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, loaded, 1)), testing::Each(8));
}

TEST(Device, SendsASkippedFramesUploadsAgain) {
    Gpu gpu;
    const Image loaded = gpu.create_image(small_floats, contents(std::vector(small_floats.size.area(), 7.0F)));
    const Readback skipped = gpu.read_back(chain(gpu, loaded, 1));
    next_submit = VK_ERROR_OUT_OF_HOST_MEMORY;
    EXPECT_THROW(gpu.submit(), FrameSkipped);
    EXPECT_THROW(skipped.wait(), OutOfMemory);
    EXPECT_THAT(fetch<float>(gpu, chain(gpu, loaded, 1)), testing::Each(8));
    EXPECT_EQ(gpu.epoch(), 0);
}

TEST(Device, TimesEachOwnersPassesWhetherOrNotTheyAreIsolated) {
    Gpu gpu;
    for (const auto decoys : {std::optional<std::uint32_t>(), std::optional(2U)}) {
        gpu.isolate(decoys);
        Image image = gpu.create_image(small_floats);
        for (const std::uint32_t owner : {4, 9}) {
            gpu.set_owner(owner);
            image = chain(gpu, image, 1);
        }
        gpu.set_owner(no_owner);
        EXPECT_THAT(fetch<float>(gpu, image), testing::Each(2));
        const FrameTimes& times = gpu.last_frame();
        EXPECT_EQ(times.serial, gpu.serial());
        std::vector<std::uint32_t> owners;
        for (const PassTime& pass : times.passes) {
            owners.resize(owners.size() + (pass.label == any_label ? 1 : 0), pass.owner);
        }
        EXPECT_THAT(owners, testing::ElementsAre(4, 9));
    }
}

TEST(Device, StillTimesEachOwnerOnceTheirPassesOverlap) {
    Gpu gpu;
    const Image from = gpu.create_image(small_floats);
    const std::array to{gpu.create_image(small_floats), gpu.create_image(small_floats), gpu.create_image(small_floats)};
    for (int frame = 0; frame < 20; ++frame) {
        for (std::uint32_t owner = 0; owner < to.size(); ++owner) {
            gpu.set_owner(owner);
            add(gpu, from, to[owner], 1);
        }
        gpu.finish();
        std::vector<std::uint32_t> owners;
        for (const PassTime& pass : gpu.last_frame().passes) {
            owners.resize(owners.size() + (pass.label == any_label && pass.ms >= 0 ? 1 : 0), pass.owner);
        }
        EXPECT_THAT(owners, testing::ElementsAre(0, 1, 2));
    }
}

} // namespace
} // namespace ghost::test
