#include "libmisc.h"

#include "calloc_align.h"
#include "free_align.h"
#include "realloc_align.h"

/* Many programs bring functions of these names, which must win as they do over an archive. */
#define WEAK __attribute__((weak))

WEAK void *malloc_align(size_t size, unsigned int log2_align) { return _malloc_align(size, log2_align); }
WEAK void *calloc_align(size_t count, size_t size, unsigned int log2_align) { return _calloc_align(count, size, log2_align); }
WEAK void *realloc_align(void *old, size_t size, unsigned int log2_align) { return _realloc_align(old, size, log2_align); }
WEAK void free_align(void *block) { _free_align(block); }
