// Run by the build: writes the kernel of the operator in one file to another.
#include "image/recipe.hpp"

#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

int main(int count, char** words) try {
    const std::span arguments(words, count);
    if (arguments.size() != 3) {
        std::cerr << "usage: write_kernel OPERATOR.glsl KERNEL.comp\n";
        return 2;
    }
    std::ostringstream source;
    source << std::ifstream(arguments[1]).rdbuf();
    const std::string name = std::filesystem::path(arguments[1]).stem();
    const ghost::image::Signature signature(name, source.view());
    return std::ofstream(arguments[2]) << ghost::image::Recipe::alone(signature).glsl() << std::flush ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
