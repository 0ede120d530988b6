#pragma once

#include <cstddef>

// What `new` has handed out in this module and `delete` has not taken back, with the allocator's own overhead.
std::size_t heap_bytes_in_use();
