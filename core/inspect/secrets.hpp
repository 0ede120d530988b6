#pragma once

#include <string_view>

#include "inspect/marks.hpp"

// Recognises secrets in plain text by their shape.
namespace runglass {

// True for names such as `Authorization`, `x-api-key`, `DB_PASSWORD` and `accessToken`.
bool is_secret_name(std::string_view name);

// Marks JSON web tokens, and keys with a well-known prefix such as `sk-`.
void mark_issued_keys(std::string_view text, Marks& marks);

// Marks those too, and also bearer tokens, private keys, passwords in URLs and values given to a secret name.
void mark_secrets(std::string_view text, Marks& marks);

}  // namespace runglass
