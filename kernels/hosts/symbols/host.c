/* Host and SPE find each other's variables by name, with no arguments passed.
 * The kernel's _EAR_input and _EAR_output get the addresses of input and output
 * here, and kernel_factor holds the address in local store of its _SPUEAR_factor. */
#include <err.h>
#include <libspe2.h>

extern spe_program_handle_t kernel;
extern unsigned int kernel_factor;

float input[4] __attribute__((aligned(16))) = {1, 2, 3, 4};
float output[4] __attribute__((aligned(16)));

int main(void)
{
	spe_context_ptr_t spe = spe_context_create(0, NULL);
	if (!spe || spe_program_load(spe, &kernel))
		err(1, "loading");
	char *local_store = spe_ls_area_get(spe);
	*(float *)(local_store + kernel_factor) = 2.5f;

	unsigned int entry = SPE_DEFAULT_ENTRY;
	if (spe_context_run(spe, &entry, 0, NULL, NULL, NULL) < 0)
		err(1, "running");
	printf("%g %g %g %g\n", output[0], output[1], output[2], output[3]);
	return spe_context_destroy(spe);
}
