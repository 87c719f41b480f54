#pragma once

#include <filesystem>
#include <string>

namespace ghost::keeper::mcp {

std::filesystem::path token_file();

/// What the token file holds. One that is missing or empty, or that others could have read, is made anew, and hosts
/// that do so at once all get the same. Throws Error.
std::string bearer_token();

/// Takes a time that does not depend on the bytes of the secret.
bool is_secret(std::string_view offered, std::string_view secret);

/// 256 bits from the system's random source, in hexadecimal.
std::string random_secret();

} // namespace ghost::keeper::mcp
