/* Allocates a zeroed array at a multiple of 1 << log2_align, or returns NULL. */
#ifndef SPUKIT_CALLOC_ALIGN_H
#define SPUKIT_CALLOC_ALIGN_H

#include <string.h>

#include "malloc_align.h"

static __inline__ void *_calloc_align(size_t count, size_t size, unsigned int log2_align)
{
	void *block = size && count > (size_t)-1 / size ? NULL : _malloc_align(count * size, log2_align);
	return block ? memset(block, 0, count * size) : NULL;
}

#endif
