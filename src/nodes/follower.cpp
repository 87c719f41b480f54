#include "nodes/follower.hpp"

#include "graph/declarations.hpp"
#include "nodes/services.hpp"

namespace ghost::nodes {

void go_by(const graph::Context& context, const graph::SealedDeclaration& declaration) {
    context.services->pins->add({context.key, context.type->name, declaration}, linked_with(context, *declaration));
}

} // namespace ghost::nodes
