/* The aligned allocation of the Cell SDK's libmisc. Each has an inline twin, such as _malloc_align in malloc_align.h. */
#ifndef SPUKIT_LIBMISC_H
#define SPUKIT_LIBMISC_H

#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

void *malloc_align(size_t size, unsigned int log2_align);
void *calloc_align(size_t count, size_t size, unsigned int log2_align);
void *realloc_align(void *old, size_t size, unsigned int log2_align);
void free_align(void *block);

#ifdef __cplusplus
}
#endif

#endif
