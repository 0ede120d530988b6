// Counts memory by replacing `new` and `delete`, as the C++ standard allows. The count is global, which is why it is
// here and not in the core.
#include "heap.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::size_t bytes_in_use = 0;

// Stands before each block. The allocator's own figure would not do: a block's usable size can grow while it is in use.
struct alignas(std::max_align_t) Header {
  std::size_t cost;
};

constexpr std::size_t allocator_overhead = 8;

}  // namespace

std::size_t heap_bytes_in_use() { return bytes_in_use; }

void* operator new(std::size_t size) {
  void* const memory = size < SIZE_MAX / 2 ? std::malloc(sizeof(Header) + size) : nullptr;
  if (memory == nullptr) std::abort();  // JavaScript sees a trap, which web/wasm/core.ts keeps from spreading.
  auto* const header = new (memory) Header{allocator_overhead + sizeof(Header) + size};
  bytes_in_use += header->cost;
  return header + 1;
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  Header* const header = static_cast<Header*>(block) - 1;
  bytes_in_use -= header->cost;
  std::free(header);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
