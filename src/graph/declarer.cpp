#include "graph/declarer.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "graph/declaration_bytes.hpp"

#include <algorithm>
#include <cmath>

namespace ghost::graph {

SealedDeclaration seal(const std::filesystem::path& file, Declaration declaration) {
    if (declaration.inputs.size() > Declaration::most_inputs) {
        fail("{}: {} inputs are over the limit of {}", file.string(), declaration.inputs.size(),
             Declaration::most_inputs);
    }
    if (declaration.outputs.size() > Declaration::most_outputs) {
        fail("{}: {} outputs are over the limit of {}", file.string(), declaration.outputs.size(),
             Declaration::most_outputs);
    }
    for (auto* pins : {&declaration.inputs, &declaration.outputs}) {
        for (DeclaredPin& pin : *pins) {
            if (pin.type == Type::choice && pin.choices.empty()) {
                fail("{}: \"{}\" has no choices", file.string(), pin.name);
            }
            if (double& chosen = pin.value[0]; pin.type == Type::choice) {
                chosen = chosen >= 0 && chosen < static_cast<double>(pin.choices.size()) ? std::floor(chosen) : 0;
            }
            pin.single = pin.single || is_handle(pin.type);
        }
    }
    declaration.file.clear();
    declaration.id = 0;
    ByteWriter writer;
    transfer(writer, declaration);
    declaration.id = hash(writer.bytes);
    declaration.file = file;
    return std::make_shared<const Declaration>(std::move(declaration));
}

} // namespace ghost::graph
