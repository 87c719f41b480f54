// Filament 1.9's one pool of descriptors lasts for 500 draws, and a GPU's driver may hold it to that. It has no setting
// for the size, so this steps in where it looks up Vulkan's functions, and enlarges the pool.
#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#include <cstdio>
#include <cstring>
#include <vector>

namespace {

PFN_vkGetInstanceProcAddr loader_find;
PFN_vkCreateDescriptorPool loader_create_pool;

VkResult create_pool(VkDevice device, const VkDescriptorPoolCreateInfo* small, const VkAllocationCallbacks* allocator,
                     VkDescriptorPool* pool) {
    std::vector<VkDescriptorPoolSize> sizes(small->pPoolSizes, small->pPoolSizes + small->poolSizeCount);
    for (VkDescriptorPoolSize& size : sizes) {
        size.descriptorCount *= 100; // It asks for three times what its sets hold.
    }
    VkDescriptorPoolCreateInfo large = *small;
    large.maxSets *= 300;
    large.pPoolSizes = sizes.data();
    std::printf("descriptor sets: %u\n", large.maxSets);
    return loader_create_pool(device, &large, allocator, pool);
}

PFN_vkVoidFunction find(VkInstance instance, const char* name) {
    const PFN_vkVoidFunction found = loader_find(instance, name);
    if (std::strcmp(name, "vkCreateDescriptorPool") != 0) {
        return found;
    }
    loader_create_pool = reinterpret_cast<PFN_vkCreateDescriptorPool>(found);
    return reinterpret_cast<PFN_vkVoidFunction>(create_pool);
}

} // namespace

// Under another name, as the header's is noexcept, which rules out a tail call.
void* look_up(void* library, const char* name) asm("dlsym");

void* look_up(void* library, const char* name) {
    using Lookup = void* (*)(void*, const char*);
    static const auto real = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    // The first to ask is Filament. Later ones are drivers and layers.
    if (loader_find == nullptr && std::strcmp(name, "vkGetInstanceProcAddr") == 0) {
        loader_find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(real(library, name));
        return reinterpret_cast<void*>(find);
    }
    [[clang::musttail]] return real(library, name); // What it finds can depend on who calls.
}
