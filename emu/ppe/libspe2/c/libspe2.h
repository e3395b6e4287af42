/* The SPE runtime management library, version 2, as spukit provides it.
 *
 * Compile the host program with libspe2.c, link it with -static, and run it with spu-run.
 * A call that fails returns -1 or NULL and sets errno; for a null or destroyed
 * context, gang or event handler that is ESRCH. */
#ifndef SPUKIT_LIBSPE2_H
#define SPUKIT_LIBSPE2_H

/* Programs count on getting these from here. */
#include <errno.h>
#include <stdio.h>

#include "libspe2-types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Programs. An image that ppu-embedspu has embedded needs no opening: declare
 * "extern spe_program_handle_t symbol;" and load &symbol. */
spe_program_handle_t *spe_image_open(const char *path);
int spe_image_close(spe_program_handle_t *program);
int spe_program_load(spe_context_ptr_t spe, spe_program_handle_t *program);

/* Contexts. The gang may be NULL, except with affinity. */
spe_context_ptr_t spe_context_create(unsigned int flags, spe_gang_context_ptr_t gang);
spe_context_ptr_t spe_context_create_affinity(unsigned int flags, spe_context_ptr_t neighbor, spe_gang_context_ptr_t gang);
int spe_context_destroy(spe_context_ptr_t spe);
spe_gang_context_ptr_t spe_gang_context_create(unsigned int flags);
int spe_gang_context_destroy(spe_gang_context_ptr_t gang);

/* Blocks until the SPU stops, and leaves in *entry the address to resume at.
 * Returns 0 for an exit and the code of any other stop. The stop information may be NULL. */
int spe_context_run(spe_context_ptr_t spe, unsigned int *entry, unsigned int flags, void *argp, void *envp, spe_stop_info_t *stop);

/* Mailboxes and signals. Reads and writes return the number of words moved. */
int spe_in_mbox_write(spe_context_ptr_t spe, unsigned int *words, int count, unsigned int behavior);
int spe_out_mbox_read(spe_context_ptr_t spe, unsigned int *words, int count); /* never waits */
int spe_out_intr_mbox_read(spe_context_ptr_t spe, unsigned int *words, int count, unsigned int behavior);
int spe_in_mbox_status(spe_context_ptr_t spe);       /* free places, of 4 */
int spe_out_mbox_status(spe_context_ptr_t spe);      /* words waiting, of 1 */
int spe_out_intr_mbox_status(spe_context_ptr_t spe); /* the same */
int spe_signal_write(spe_context_ptr_t spe, unsigned int which, unsigned int word);

/* Proxy DMA, with tags 0 to 15. As for the SPU, a get moves data into local store. */
#define SPUKIT_PROXY_PARAMETERS \
	spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag, unsigned int tid, unsigned int rid
int spe_mfcio_get(SPUKIT_PROXY_PARAMETERS);
int spe_mfcio_getb(SPUKIT_PROXY_PARAMETERS);
int spe_mfcio_getf(SPUKIT_PROXY_PARAMETERS);
int spe_mfcio_put(SPUKIT_PROXY_PARAMETERS);
int spe_mfcio_putb(SPUKIT_PROXY_PARAMETERS);
int spe_mfcio_putf(SPUKIT_PROXY_PARAMETERS);
/* A mask of 0 means the tags in use, and so does any mask without SPE_MAP_PS. */
int spe_mfcio_tag_status_read(spe_context_ptr_t spe, unsigned int mask, unsigned int behavior, unsigned int *finished);
int spe_mssync_start(spe_context_ptr_t spe);
int spe_mssync_status(spe_context_ptr_t spe); /* 0 when finished */

/* An SPE in the host's memory. Other SPEs reach the same addresses by DMA. */
void *spe_ls_area_get(spe_context_ptr_t spe);
int spe_ls_size_get(spe_context_ptr_t spe);
void *spe_ps_area_get(spe_context_ptr_t spe, enum ps_area area); /* needs SPE_MAP_PS */

/* Events, of contexts made with SPE_EVENTS_ENABLE. A wait returns the number of
 * units filled, one for each event. A negative time is for ever. */
spe_event_handler_ptr_t spe_event_handler_create(void);
int spe_event_handler_destroy(spe_event_handler_ptr_t handler);
int spe_event_handler_register(spe_event_handler_ptr_t handler, spe_event_unit_t *unit);
int spe_event_handler_deregister(spe_event_handler_ptr_t handler, spe_event_unit_t *unit);
int spe_event_wait(spe_event_handler_ptr_t handler, spe_event_unit_t *units, int most, int milliseconds);
int spe_stop_info_read(spe_context_ptr_t spe, spe_stop_info_t *stop);

/* Callbacks. The one for stop 0x2100 + number is int function(void *ls, unsigned int offset),
 * with the offset of the word after the stop. If it returns 0 the SPU goes on after that word. */
int spe_callback_handler_register(void *function, unsigned int number, unsigned int mode);
int spe_callback_handler_deregister(unsigned int number);
void *spe_callback_handler_query(unsigned int number);

/* The machine. Node -1 means all its chips. */
int spe_cpu_info_get(int what, int node);

#ifdef __cplusplus
}
#endif

#endif
