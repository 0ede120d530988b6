#pragma once

#include <emscripten/val.h>

#include <cstdint>
#include <string_view>

// A chunk need not be UTF-8, so it goes out as a Uint8Array of its own.
inline emscripten::val copy_of(std::string_view bytes) {
  const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return emscripten::val(emscripten::typed_memory_view(bytes.size(), data)).call<emscripten::val>("slice");
}
