#pragma once

#include <string_view>

#include "inspect/marks.hpp"

// What secrets look like.
namespace runglass {

// Such as `Authorization`, `x-api-key`, `DB_PASSWORD` and `accessToken`.
bool is_secret_name(std::string_view name);

// Keys that their issuers give a prefix, and JSON web tokens.
void mark_issued_keys(std::string_view text, Marks& marks);

// Those, and bearer tokens, private keys, passwords in URLs and values given to a secret name.
void mark_secrets(std::string_view text, Marks& marks);

}  // namespace runglass
