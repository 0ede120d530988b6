// Counts memory by replacing `new` and `delete`, as the C++ standard allows. The count is global, which is why it is
// here and not in the core.
#include "heap.hpp"

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

std::size_t bytes_in_use = 0;

// With dlmalloc, the default, a block keeps its usable size. With emmalloc it can grow, and the count would drift.
std::size_t cost_of(void* block) {
  constexpr std::size_t allocator_header = sizeof(std::size_t);
  return malloc_usable_size(block) + allocator_header;
}

}  // namespace

std::size_t heap_bytes_in_use() { return bytes_in_use; }

void* operator new(std::size_t size) {
  void* const block = std::malloc(size == 0 ? 1 : size);
  if (block == nullptr) std::abort();  // JavaScript sees a trap, which web/wasm/core.ts keeps from spreading.
  bytes_in_use += cost_of(block);
  return block;
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  bytes_in_use -= cost_of(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
