/* The smallest host: open an SPU executable, run it once, and report its exit code. */
#include <err.h>
#include <libspe2.h>

int main(void)
{
	spe_program_handle_t *program = spe_image_open("kernel.elf");
	if (!program)
		err(1, "kernel.elf");
	spe_context_ptr_t spe = spe_context_create(0, NULL);
	if (!spe || spe_program_load(spe, program))
		err(1, "loading");

	puts("host: starting the SPE");
	unsigned int entry = SPE_DEFAULT_ENTRY;
	spe_stop_info_t stop;
	if (spe_context_run(spe, &entry, 0, (void *)6, (void *)7, &stop) < 0)
		err(1, "running");
	printf("host: it exited with %d\n", stop.result.spe_exit_code);

	spe_context_destroy(spe);
	spe_image_close(program);
	return 0;
}
