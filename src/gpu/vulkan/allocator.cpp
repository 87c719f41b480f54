// The body of the Vulkan Memory Allocator, compiled once.
#define VMA_IMPLEMENTATION
#define VMA_STATS_STRING_ENABLED 0
#define VMA_VULKAN_VERSION 1003000
#include <vma/vk_mem_alloc.h>
