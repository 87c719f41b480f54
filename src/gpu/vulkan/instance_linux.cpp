#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "gpu/vulkan/instance.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace ghost::gpu {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                    const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    const char* name = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
    if (std::string_view(name) == "Loader Message") { // About the machine's drivers, not about our calls.
        return VK_FALSE;
    }
    // Not through the log, whose thread would not live to write it.
    fmt::println(stderr, "Vulkan validation failed: {}\n{}", name, data->pMessage);
    std::abort();
}

constexpr VkDebugUtilsMessengerCreateInfoEXT messenger_info{
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
    .pfnUserCallback = on_message};

constexpr VkBool32 yes = VK_TRUE;
constexpr VkBool32 no = VK_FALSE;
constexpr VkLayerSettingEXT layer_setting(const char* name, const VkBool32& value) {
    return {validation_layer, name, VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &value};
}
// The layer's own cache of checked shaders is a file that processes would race for.
constexpr std::array layer_settings{layer_setting("validate_sync", yes),
                                    layer_setting("syncval_shader_accesses_heuristic", yes),
                                    layer_setting("check_shaders_caching", no)};
constexpr VkLayerSettingsCreateInfoEXT validation_info{.sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                                       .pNext = &messenger_info,
                                                       .settingCount = layer_settings.size(),
                                                       .pSettings = layer_settings.data()};

/// The entry point of the bundled lavapipe, which then stays loaded. Null if the package has none.
PFN_vkGetInstanceProcAddrLUNARG load_bundled_driver() {
    // The driver finds its own libraries relative to its real place, not to that of a link to it.
    std::error_code missing;
    const auto file =
        std::filesystem::canonical(program_file().parent_path() / "../lib/ghostlight/libvulkan_lvp.so", missing);
    if (missing) {
        return nullptr;
    }
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) {
        log::warning("cannot load the bundled CPU driver: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
        return nullptr;
    }
    return reinterpret_cast<PFN_vkGetInstanceProcAddrLUNARG>(dlsym(library, "vk_icdGetInstanceProcAddr"));
}

} // namespace

std::shared_ptr<Instance> Instance::open(Drivers drivers, const Settings& settings) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Ghostlight", .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    std::vector<const char*> extensions;
    if (settings.validate) {
        info.pNext = &validation_info;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_LAYER_SETTINGS_EXTENSION_NAME};
    }

    VkDirectDriverLoadingInfoLUNARG driver{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG};
    const VkDirectDriverLoadingListLUNARG only_driver{.sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
                                                      .pNext = info.pNext,
                                                      .mode = VK_DIRECT_DRIVER_LOADING_MODE_EXCLUSIVE_LUNARG,
                                                      .driverCount = 1,
                                                      .pDrivers = &driver};
    if (drivers == Drivers::bundled) {
        driver.pfnGetInstanceProcAddr = load_bundled_driver();
        if (driver.pfnGetInstanceProcAddr == nullptr) {
            return nullptr;
        }
        info.pNext = &only_driver;
        extensions.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
    }

    // Trying is quicker than asking, which loads every driver of the system.
    auto instance = std::make_shared<Instance>();
    const std::uint32_t headless_count = count_of(extensions);
    extensions.insert(extensions.end(), {VK_KHR_SURFACE_EXTENSION_NAME, "VK_KHR_xcb_surface"});
    info.enabledExtensionCount = count_of(extensions);
    info.ppEnabledExtensionNames = extensions.data();
    VkInstance handle = nullptr;
    VkResult result = vkCreateInstance(&info, nullptr, &handle);
    instance->has_surfaces = result == VK_SUCCESS;
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        info.enabledExtensionCount = headless_count;
        result = vkCreateInstance(&info, nullptr, &handle);
    }
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        fail("GHOSTLIGHT_VALIDATE is set, but the Khronos validation layer was not found; set VK_ADD_LAYER_PATH to the "
             "folder of its manifest");
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED) {
        return nullptr;
    }
    check(result, "start Vulkan");
    instance->handle = handle;

    if (settings.validate) {
        const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(handle, "vkCreateDebugUtilsMessengerEXT"));
        check(create(handle, &messenger_info, nullptr, &instance->messenger_), "listen to the validation layer");
    }
    return instance;
}

Instance::~Instance() {
    if (messenger_ != nullptr) {
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(handle, "vkDestroyDebugUtilsMessengerEXT"))(handle, messenger_, nullptr);
    }
    vkDestroyInstance(handle, nullptr);
}

} // namespace ghost::gpu
