/* Makes the mistake that its argument names. */
#include <assert.h>
#include <libspe2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/swap.h>

extern spe_program_handle_t probe;
extern unsigned probe_echo, probe_fetch, probe_halt;

int main(int argc, char **argv)
{
	spe_context_ptr_t spe = strcmp(argv[1], "idle") ? spe_context_create(0, NULL) : NULL;
	int *volatile null = NULL;
	unsigned word;
	spe_program_load(spe, &probe);
	puts("so far so good");
	if (!strcmp(argv[1], "null"))
		return *null;
	if (!strcmp(argv[1], "argument"))
		return spe_in_mbox_write(spe, (unsigned *)64, 1, SPE_MBOX_ALL_BLOCKING);
	if (!strcmp(argv[1], "dma"))
		return spe_context_run(spe, &probe_fetch, 0, NULL, NULL, NULL);
	if (!strcmp(argv[1], "halt"))
		return -spe_context_run(spe, &probe_halt, 0, NULL, NULL, NULL);
	if (!strcmp(argv[1], "starve"))
		return spe_context_run(spe, &probe_echo, 0, NULL, NULL, NULL);
	if (!strcmp(argv[1], "wait"))
		return spe_out_intr_mbox_read(spe, &word, 1, SPE_MBOX_ALL_BLOCKING);
	if (!strcmp(argv[1], "open"))
		return !spe_image_open("probe.elf");
	if (!strcmp(argv[1], "call"))
		return swapoff("");
	if (!strcmp(argv[1], "overrun"))
		((volatile char *)malloc(1 << 20))[(1 << 20) + 8192] = 1;
	assert(!spe);
}
