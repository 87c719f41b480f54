#include "gpu/vulkan/features.hpp"

#include <algorithm>
#include <string_view>

namespace ghost::gpu {
namespace {

/// Calls `visit(present, chosen, name)` for each feature without which a device is refused.
void for_each_required(const Features& present, Features& chosen, auto&& visit) {
#define REQUIRE(group, name) visit(present.group.name, chosen.group.name, #name)
    REQUIRE(all.features, depthClamp);
    REQUIRE(all.features, drawIndirectFirstInstance);
    REQUIRE(all.features, fragmentStoresAndAtomics);
    REQUIRE(all.features, independentBlend);
    REQUIRE(all.features, multiDrawIndirect);
    REQUIRE(all.features, robustBufferAccess);
    REQUIRE(all.features, samplerAnisotropy);
    REQUIRE(all.features, shaderInt64);
    REQUIRE(all.features, shaderSampledImageArrayDynamicIndexing);
    REQUIRE(all.features, shaderStorageImageArrayDynamicIndexing);
    REQUIRE(all.features, shaderStorageImageExtendedFormats);
    REQUIRE(all.features, shaderStorageImageWriteWithoutFormat);
    REQUIRE(v12, bufferDeviceAddress);
    REQUIRE(v12, descriptorBindingPartiallyBound);
    REQUIRE(v12, descriptorBindingSampledImageUpdateAfterBind);
    REQUIRE(v12, descriptorBindingStorageImageUpdateAfterBind);
    REQUIRE(v12, descriptorBindingUpdateUnusedWhilePending);
    REQUIRE(v12, runtimeDescriptorArray);
    REQUIRE(v12, scalarBlockLayout);
    REQUIRE(v12, shaderSampledImageArrayNonUniformIndexing);
    REQUIRE(v12, shaderStorageImageArrayNonUniformIndexing);
    REQUIRE(v12, timelineSemaphore);
    REQUIRE(v13, dynamicRendering);
    REQUIRE(v13, maintenance4);
    REQUIRE(v13, robustImageAccess);
    REQUIRE(v13, synchronization2);
#undef REQUIRE
}

/// These cost nothing until a shader uses them.
void take_what_is_there(const Features& present, Features& chosen) {
#define TAKE(flag) chosen.flag = present.flag
    TAKE(all.features.geometryShader); // For gl_PrimitiveID in a fragment shader.
    TAKE(all.features.largePoints);
    TAKE(all.features.sampleRateShading);
    TAKE(all.features.shaderClipDistance);
    TAKE(all.features.shaderCullDistance);
    TAKE(all.features.shaderImageGatherExtended);
    TAKE(all.features.shaderStorageImageReadWithoutFormat);
    TAKE(all.features.vertexPipelineStoresAndAtomics);
    TAKE(v11.shaderDrawParameters);
    TAKE(v12.shaderSubgroupExtendedTypes);
    TAKE(v12.uniformBufferStandardLayout);
    TAKE(v13.shaderDemoteToHelperInvocation);
    TAKE(v13.shaderIntegerDotProduct);
    TAKE(v13.shaderTerminateInvocation);
    TAKE(v13.shaderZeroInitializeWorkgroupMemory);
#undef TAKE
}

void take_optional(const Features& present, Settings& settings, Features& chosen) {
    const auto offer = [](bool& allowed, std::initializer_list<std::pair<VkBool32, VkBool32*>> flags) {
        allowed &= std::ranges::all_of(flags, [](const auto& flag) { return flag.first == VK_TRUE; });
        for (const auto& flag : flags) {
            *flag.second = allowed ? VK_TRUE : VK_FALSE;
        }
    };
#define FLAG(flag) {present.flag, &chosen.flag}
    offer(settings.compute_derivatives, {FLAG(derivatives.computeDerivativeGroupQuads)});
    offer(settings.shader_clock, {FLAG(clock.shaderDeviceClock), FLAG(clock.shaderSubgroupClock)});
    offer(settings.exact_bounds, {FLAG(robustness.robustBufferAccess2)});
    offer(settings.atomics64, {FLAG(v12.shaderBufferInt64Atomics)});
    offer(settings.float16, {FLAG(v12.shaderFloat16), FLAG(all.features.shaderInt16),
                             FLAG(v11.storageBuffer16BitAccess), FLAG(v11.uniformAndStorageBuffer16BitAccess)});
    offer(settings.float64, {FLAG(all.features.shaderFloat64)});
    offer(settings.compressed_images, {FLAG(all.features.textureCompressionBC)});
    offer(settings.ray_query, {FLAG(queries.rayQuery), FLAG(trees.accelerationStructure)});
#undef FLAG
}

} // namespace

const char* missing_feature(VkPhysicalDevice device) {
    Features present;
    vkGetPhysicalDeviceFeatures2(device, &present.all);
    const char* missing = nullptr;
    for_each_required(present, present, [&](VkBool32 flag, VkBool32 /*chosen*/, const char* name) {
        missing = flag == VK_FALSE ? name : missing;
    });
    return missing;
}

std::vector<const char*> choose_features(VkPhysicalDevice device, Settings& settings, Features& chosen) {
    const auto offered = enumerate<VkExtensionProperties>("list the GPU's extensions",
                                                          vkEnumerateDeviceExtensionProperties, device, nullptr);
    std::vector<const char*> extensions;
    const auto is_offered = [&](std::string_view name) {
        return std::ranges::contains(offered, name, &VkExtensionProperties::extensionName);
    };
    const auto take = [&](bool wanted, const char* name) {
        if (wanted && is_offered(name)) {
            extensions.push_back(name);
            return true;
        }
        return false;
    };
    Features present;
    const auto link = [&](bool wanted, const char* name, auto member) {
        if (take(wanted, name)) {
            for (Features* chain : {&present, &chosen}) {
                (chain->*member).pNext = chain->v13.pNext;
                chain->v13.pNext = &(chain->*member);
            }
        }
    };
    settings.present = take(settings.present, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    settings.host_import = take(settings.host_import, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    take(settings.validate, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME); // For the Witness.
    link(settings.compute_derivatives, VK_KHR_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME, &Features::derivatives);
    link(settings.shader_clock, VK_KHR_SHADER_CLOCK_EXTENSION_NAME, &Features::clock);
    link(settings.exact_bounds, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, &Features::robustness);
    settings.ray_query &=
        is_offered(VK_KHR_RAY_QUERY_EXTENSION_NAME); // A device that has it has the two that it needs.
    take(settings.ray_query, VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME);
    link(settings.ray_query, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, &Features::trees);
    link(settings.ray_query, VK_KHR_RAY_QUERY_EXTENSION_NAME, &Features::queries);

    vkGetPhysicalDeviceFeatures2(device, &present.all);
    for_each_required(present, chosen,
                      [](VkBool32 /*present*/, VkBool32& flag, const char* /*name*/) { flag = VK_TRUE; });
    take_what_is_there(present, chosen);
    take_optional(present, settings, chosen);
    return extensions;
}

} // namespace ghost::gpu
