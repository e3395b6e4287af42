/* One source for both word sizes: try BITS=32 and BITS=64. The SPE follows a
 * list whose nodes lie on the stack, in the program's data and in mapped memory.
 * A pointer that it must read is stored in 64 bits whatever the host's size is. */
#include <err.h>
#include <libspe2.h>
#include <stdint.h>
#include <sys/mman.h>

extern spe_program_handle_t kernel;

struct node {
	uint64_t next;
	uint32_t value;
	uint32_t total; /* of the values up to here, which the SPE fills in */
} __attribute__((aligned(16)));

/* Through uintptr_t, as a cast straight to 64 bits would extend the sign of a 32-bit pointer. */
static uint64_t address(struct node *node) { return (uintptr_t)node; }

int main(void)
{
	static struct node last = {.value = 300};
	struct node *middle = mmap(NULL, sizeof *middle, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (middle == MAP_FAILED)
		err(1, "mmap");
	*middle = (struct node){address(&last), 20};
	struct node first = {address(middle), 1};

	spe_context_ptr_t spe = spe_context_create(0, NULL);
	unsigned int entry = SPE_DEFAULT_ENTRY;
	if (!spe || spe_program_load(spe, &kernel) || spe_context_run(spe, &entry, 0, &first, NULL, NULL) < 0)
		err(1, "running");
	for (struct node *node = &first; node; node = (struct node *)(uintptr_t)node->next)
		printf("value %u, total %u\n", node->value, node->total);
	return spe_context_destroy(spe);
}
