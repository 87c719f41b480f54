#include "gpu/vulkan/build.hpp"

#include "gpu/vulkan/formats.hpp"

namespace ghost::gpu {
namespace {

constexpr const char* action = "build a pipeline";

struct Stage {
    Stage(const SharedDevice& device, VkShaderStageFlagBits stage, std::span<const std::uint32_t> spirv)
        : shader(device, vkCreateShaderModule,
                 VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = spirv.size_bytes(),
                                          .pCode = spirv.data()},
                 action),
          info{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
               .stage = stage,
               .module = shader.get(),
               .pName = "main"} {}

    Owned<VkShaderModule, vkDestroyShaderModule> shader;
    VkPipelineShaderStageCreateInfo info;
};

VkPipelineColorBlendAttachmentState blend_state(Blend blend) {
    constexpr std::array kept{VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                              VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR};
    const VkBlendFactor source = blend == Blend::transmit ? VK_BLEND_FACTOR_ZERO : VK_BLEND_FACTOR_ONE;
    return {.blendEnable = blend != Blend::none ? VK_TRUE : VK_FALSE,
            .srcColorBlendFactor = source,
            .dstColorBlendFactor = kept[std::to_underlying(blend)],
            .srcAlphaBlendFactor = source,
            .dstAlphaBlendFactor = kept[std::to_underlying(blend)],
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                              VK_COLOR_COMPONENT_A_BIT};
}

VkPipelineDepthStencilStateCreateInfo depth_state(const Raster& raster) {
    constexpr std::array tests{VK_COMPARE_OP_ALWAYS,        VK_COMPARE_OP_ALWAYS, VK_COMPARE_OP_LESS,
                               VK_COMPARE_OP_LESS_OR_EQUAL, VK_COMPARE_OP_EQUAL,  VK_COMPARE_OP_GREATER_OR_EQUAL,
                               VK_COMPARE_OP_GREATER};
    const bool tested = raster.depth != Raster::Depth::none;
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = tested ? VK_TRUE : VK_FALSE,
            .depthWriteEnable = tested && raster.write_depth ? VK_TRUE : VK_FALSE,
            .depthCompareOp = tests[std::to_underlying(raster.depth)]};
}

VkPipelineRasterizationStateCreateInfo raster_state(const Raster& raster) {
    constexpr std::array sides{VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .depthClampEnable = raster.clamp_depth ? VK_TRUE : VK_FALSE,
            .cullMode = sides[std::to_underlying(raster.cull)],
            .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
            .lineWidth = 1};
}

VkPipelineInputAssemblyStateCreateInfo assembly_state(const Raster& raster) {
    constexpr std::array topologies{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                    VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = topologies[std::to_underlying(raster.topology)]};
}

// What is the same in every graphics pipeline.
constexpr VkPipelineVertexInputStateCreateInfo no_attributes{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
constexpr VkPipelineViewportStateCreateInfo one_viewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr VkPipelineMultisampleStateCreateInfo one_sample{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
constexpr std::array set_by_draws{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo any_size{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = set_by_draws.size(),
                                                    .pDynamicStates = set_by_draws.data()};

OwnedPipeline build_graphics(const SharedDevice& device, VkPipelineLayout layout, VkPipelineCache cache,
                             const Recipe& recipe) {
    const Raster& raster = recipe.raster;
    std::vector<VkFormat> formats;
    std::vector<VkPipelineColorBlendAttachmentState> blends;
    for (const auto& color : raster.colors) {
        if (color) {
            check_drawable(*device, color->format);
            formats.push_back(vulkan_format(color->format));
            blends.push_back(blend_state(color->blend));
        }
    }
    const Stage vertex(device, VK_SHADER_STAGE_VERTEX_BIT, recipe.vertex);
    std::vector stages{vertex.info};
    std::optional<Stage> fragment;
    if (!recipe.fragment.empty()) {
        stages.push_back(fragment.emplace(device, VK_SHADER_STAGE_FRAGMENT_BIT, recipe.fragment).info);
    }
    const VkPipelineRenderingCreateInfo targets{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = count_of(formats),
                                                .pColorAttachmentFormats = formats.data(),
                                                .depthAttachmentFormat = raster.depth != Raster::Depth::none
                                                                             ? vulkan_format(Format::d32)
                                                                             : VK_FORMAT_UNDEFINED};
    const VkPipelineColorBlendStateCreateInfo blending{.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                       .attachmentCount = count_of(blends),
                                                       .pAttachments = blends.data()};
    const auto assembly = assembly_state(raster);
    const auto rasterising = raster_state(raster);
    const auto depth = depth_state(raster);
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &targets,
                                            .stageCount = count_of(stages),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &no_attributes,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &one_viewport,
                                            .pRasterizationState = &rasterising,
                                            .pMultisampleState = &one_sample,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blending,
                                            .pDynamicState = &any_size,
                                            .layout = layout};
    const auto create = [cache](VkDevice handle, auto... rest) {
        return vkCreateGraphicsPipelines(handle, cache, 1, rest...);
    };
    return {device, create, info, action};
}

} // namespace

OwnedPipelineLayout make_layout(const SharedDevice& device, VkDescriptorSetLayout set, bool draws) {
    const VkPushConstantRange constants{shader_stages(draws), 0, Pass::most_constant_bytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &constants};
    return {device, vkCreatePipelineLayout, info, "make a pipeline's layout"};
}

OwnedPipeline build_pipeline(const SharedDevice& device, VkPipelineLayout layout, VkPipelineCache cache,
                             const Recipe& recipe) {
    if (recipe.draws()) {
        return build_graphics(device, layout, cache, recipe);
    }
    const Stage stage(device, VK_SHADER_STAGE_COMPUTE_BIT, recipe.compute);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info, .layout = layout};
    const auto create = [cache](VkDevice handle, auto... rest) {
        return vkCreateComputePipelines(handle, cache, 1, rest...);
    };
    return {device, create, info, action};
}

} // namespace ghost::gpu
