/* An image with overlays needs nothing more of its host: loading tells it where
 * its file lies in memory. Run with RUNFLAGS=--stats to see the overlay loads. */
#include <err.h>
#include <libspe2.h>

extern spe_program_handle_t kernel;

int main(void)
{
	static const long starts[] = {6, 27, 97};
	spe_context_ptr_t spe = spe_context_create(0, NULL);
	if (!spe || spe_program_load(spe, &kernel))
		err(1, "loading");
	for (int i = 0; i < 3; i++) {
		unsigned int entry = SPE_DEFAULT_ENTRY;
		spe_stop_info_t stop;
		if (spe_context_run(spe, &entry, 0, (void *)starts[i], NULL, &stop) < 0)
			err(1, "running");
		printf("%ld reaches 1 in %d steps\n", starts[i], stop.result.spe_exit_code);
	}
	return spe_context_destroy(spe);
}
