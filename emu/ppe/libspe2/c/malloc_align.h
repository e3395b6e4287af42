/* Allocates size bytes at a multiple of 1 << log2_align, or returns NULL. */
#ifndef SPUKIT_MALLOC_ALIGN_H
#define SPUKIT_MALLOC_ALIGN_H

#include <malloc.h>
#include <stdlib.h>

static __inline__ void *_malloc_align(size_t size, unsigned int log2_align)
{
	return log2_align < 8 * sizeof size ? memalign((size_t)1 << log2_align, size) : NULL;
}

#endif
