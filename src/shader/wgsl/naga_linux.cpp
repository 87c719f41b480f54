#include "base/files.hpp"
#include "gpu/stand_in/stand_in.hpp"
#include "shader/wgsl/naga.hpp"

#include <dlfcn.h>
#include <wgpu.h>

namespace ghost::shader::wgsl {
namespace {

// What the callbacks have been given since they were last cleared.
Spirv last_shader;
std::optional<std::string> first_report;

WGPUStringView view(std::string_view text) { return {text.empty() ? "" : text.data(), text.size()}; }

void* load(Lmid_t space, const char* name) {
    // A library finds what it needs relative to its real place, not to that of a link to it.
    void* library =
        dlmopen(space, real_path(program_file().parent_path() / "../lib/ghostlight" / name).c_str(), RTLD_NOW);
    if (library == nullptr) {
        fail("cannot load the WGSL compiler: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
    }
    return library;
}

/// Loads wgpu in a link map of its own, where the name of the Vulkan library is taken by the stand-in. So it needs no
/// GPU, and meets none of the machine's drivers and layers.
void* load_wgpu() {
    void* stand_in = load(LM_ID_NEWLM, "libvulkan-stand-in.so");
    reinterpret_cast<decltype(&ghostlight_take_shaders)>(dlsym(stand_in, "ghostlight_take_shaders"))(
        [](const std::uint32_t* words, std::size_t count) { last_shader.assign(words, words + count); });
    Lmid_t space = 0;
    dlinfo(stand_in, RTLD_DI_LMID, &space);
    return load(space, "libwgpu_native.so");
}

void* symbol(const char* name) {
    static void* const wgpu = load_wgpu();
    return dlsym(wgpu, name);
}

#define WGPU(name) reinterpret_cast<decltype(&wgpu##name)>(symbol("wgpu" #name))

WGPUDevice open_device() {
    const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                    .backends = WGPUInstanceBackend_Vulkan,
                                    .flags = WGPUInstanceFlag_Debug}; // Which keeps the names.
    const WGPUInstanceDescriptor wanted{.nextInChain = &extras.chain};
    WGPUAdapter adapter = nullptr;
    if (WGPU(InstanceEnumerateAdapters)(WGPU(CreateInstance)(&wanted), nullptr, &adapter) != 1) {
        fail("cannot start the WGSL compiler: wgpu finds no device");
    }
    WGPULimits limits{};
    WGPU(AdapterGetLimits)(adapter, &limits);
    const std::array features{WGPUFeatureName_ShaderF16, WGPUFeatureName_Float32Filterable,
                              static_cast<WGPUFeatureName>(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures)};
    const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView report, void*, void*) {
        first_report = first_report.value_or(std::string(report.data, report.length));
    };
    const WGPUDeviceDescriptor descriptor{.requiredFeatureCount = features.size(),
                                          .requiredFeatures = features.data(),
                                          .requiredLimits = &limits,
                                          .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous},
                                          .uncapturedErrorCallbackInfo = {.callback = on_error}};
    WGPUDevice device = nullptr;
    const auto on_device = [](WGPURequestDeviceStatus, WGPUDevice made, WGPUStringView report, void* to, void*) {
        *static_cast<WGPUDevice*>(to) = made;
        if (made == nullptr) {
            first_report.emplace(report.data, report.length);
        }
    };
    WGPU(AdapterRequestDevice)(
        adapter, &descriptor,
        {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_device, .userdata1 = static_cast<void*>(&device)});
    if (device == nullptr) {
        fail("cannot start the WGSL compiler: {}", std::exchange(first_report, {}).value_or(""));
    }
    return device;
}

WGPUDevice device() {
    static WGPUDeviceImpl* const opened = open_device();
    return opened;
}

void check() {
    if (auto report = std::exchange(first_report, {})) {
        throw Refusal{std::move(*report)};
    }
}

} // namespace

Naga::Naga(std::string_view text) {
    const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = view(text)};
    const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain, .label = view("wgsl")};
    module_ = WGPU(DeviceCreateShaderModule)(device(), &descriptor);
    if (first_report) {
        WGPU(ShaderModuleRelease)(module_);
    }
    check();
}

Naga::~Naga() { WGPU(ShaderModuleRelease)(module_); }

Spirv Naga::compute(std::string_view entry) const {
    const WGPUComputePipelineDescriptor descriptor{.compute = {.module = module_, .entryPoint = view(entry)}};
    WGPU(ComputePipelineRelease)(WGPU(DeviceCreateComputePipeline)(device(), &descriptor));
    check();
    return std::move(last_shader);
}

Spirv Naga::fragment(std::string_view entry, const Naga& feeder) const {
    const WGPUColorTargetState target{.format = WGPUTextureFormat_RGBA16Float, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{
        .module = module_, .entryPoint = view(entry), .targetCount = 1, .targets = &target};
    const WGPURenderPipelineDescriptor descriptor{
        .vertex = {.module = feeder.module_, .entryPoint = {nullptr, WGPU_STRLEN}},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &fragment};
    WGPU(RenderPipelineRelease)(WGPU(DeviceCreateRenderPipeline)(device(), &descriptor));
    check();
    return std::move(last_shader); // The fragment stage is compiled second.
}

} // namespace ghost::shader::wgsl
