/* Like realloc, with the new block at a multiple of 1 << log2_align. */
#ifndef SPUKIT_REALLOC_ALIGN_H
#define SPUKIT_REALLOC_ALIGN_H

#include <string.h>

#include "malloc_align.h"

static __inline__ void *_realloc_align(void *old, size_t size, unsigned int log2_align)
{
	void *block = size ? _malloc_align(size, log2_align) : NULL;
	if (block && old) {
		size_t held = malloc_usable_size(old);
		memcpy(block, old, held < size ? held : size);
	}
	if (block || !size)
		free(old);
	return block;
}

#endif
