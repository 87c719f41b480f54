#include "nodes/values/family.hpp"
#include "nodes/values/turning.hpp"

#include <glm/matrix.hpp>

namespace ghost::nodes::values {
void add_matrix(Registry& registry) {
    registry.add(map(
        "matrix.compose", "A transform that scales, then turns about x, y and z in that order, then moves.",
        {vec3("translate"), vec3("rotate").range(0, 1).doc("Turns about each axis, anticlockwise. In 2D use z alone."),
         vec3("scale", 1, 1, 1)},
        {matrix("out")},
        [](Vec3 translate, Vec3 rotate, Vec3 scale) { return compose(translate, turning(rotate), scale); }));
    registry.add(map("matrix.multiply",
                     "a × b: the transform that does b first and then a, as a parent a moves its child b.",
                     {matrix("a"), matrix("b")}, {matrix("out")}, [](Matrix a, Matrix b) { return a * b; }));
    registry.add(map("matrix.invert", "The transform that undoes another, or the identity if nothing can.",
                     {matrix("matrix")}, {matrix("out")},
                     [](Matrix m) { return std::isnormal(glm::determinant(m)) ? glm::inverse(m) : Matrix(1); }));
    registry.add(map("matrix.apply", "Transforms a point in 2D or 3D, and divides by w if the matrix has perspective.",
                     {matrix("matrix"), vec3("point"), boolean("direction").doc("Leaves out the translation.")},
                     {vec3("out")}, [](Matrix m, Vec3 point, bool direction) {
                         const Vec4 moved = m * Vec4(point, direction ? 0 : 1);
                         return Vec3(moved) * (direction ? 1 : divide(1, moved.w));
                     }));
}

} // namespace ghost::nodes::values
