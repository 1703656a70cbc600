#pragma once

#include <version>  // tells whether the C library is glibc

// Marks a function whose loops run over a month of minutes. It is built a second time for AVX2, which the
// program takes where the processor has it. The figures are the same, since no operation is fused or
// reordered.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define DDBCAP_WIDE_LOOPS [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define DDBCAP_WIDE_LOOPS
#endif
