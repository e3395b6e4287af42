/* Frees what _malloc_align, _calloc_align or _realloc_align returned. */
#ifndef SPUKIT_FREE_ALIGN_H
#define SPUKIT_FREE_ALIGN_H

#include <stdlib.h>

static __inline__ void _free_align(void *block) { free(block); }

#endif
