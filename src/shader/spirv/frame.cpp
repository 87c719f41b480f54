#include "shader/spirv/frame.hpp"

#include "shaders/frame_bare.hpp"
#include "shaders/frame_budget.hpp"
#include "shaders/frame_clock.hpp"
#include "shaders/frame_count.hpp"

namespace ghost::shader::spirv {
namespace {

Module& source_for(Guard guard) {
    const auto parse = [](const gpu::Shader& shader) { return Module(Spirv(std::from_range, shader.words)); };
    static std::array sources{parse(shaders::frame_bare), parse(shaders::frame_count), parse(shaders::frame_clock),
                              parse(shaders::frame_budget)};
    return sources[std::to_underlying(guard)];
}

} // namespace

Frame::Frame(Module& module, Guard guard, std::uint32_t first_binding)
    : Linker(module, source_for(guard), first_binding), guard_(guard) {}

Id Frame::call(Code& code, std::string_view name, const Words& arguments) {
    Words operands{take(name)};
    operands.append_range(arguments);
    return module_.emit(code, Op::OpFunctionCall, module_.type_of(operands[0]), operands);
}

void Frame::enter_by(std::string_view name, Id input) {
    replace("user", module_.entry);
    Code code;
    call(code, name, input != 0 ? Words{module_.emit(code, Op::OpLoad, module_.pointee(input), {input})} : Words{});
    code.push_back({Op::OpReturn});

    Instruction head = module_.function(module_.entry).head;
    head.result = module_.entry = module_.new_id(head.type);
    module_.functions.push_back({head, {}, {{module_.new_id(), std::move(code)}}});
    if (guard_ == Guard::clock) {
        module_.require(spv::Capability::ShaderClockKHR, "SPV_KHR_shader_clock");
    }
}

} // namespace ghost::shader::spirv
