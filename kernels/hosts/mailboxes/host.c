/* Six SPEs, each run by a thread, square an array block by block. The main
 * thread hands out block numbers by mailbox and collects each block's sum. */
#include <err.h>
#include <libspe2.h>
#include <pthread.h>

enum { SPES = 6, BLOCKS = 4 * SPES, BLOCK_WORDS = 1024, NO_MORE = -1 };

extern spe_program_handle_t kernel;

static unsigned int numbers[BLOCKS * BLOCK_WORDS] __attribute__((aligned(128)));

static void *run(void *spe)
{
	unsigned int entry = SPE_DEFAULT_ENTRY;
	if (spe_context_run(spe, &entry, 0, numbers, NULL, NULL) < 0)
		err(1, "running");
	return NULL;
}

static void send(spe_context_ptr_t spe, unsigned int word) { spe_in_mbox_write(spe, &word, 1, SPE_MBOX_ALL_BLOCKING); }

int main(void)
{
	spe_context_ptr_t spes[SPES];
	pthread_t threads[SPES];
	unsigned long long sums[SPES] = {0};

	for (int i = 0; i < BLOCKS * BLOCK_WORDS; i++)
		numbers[i] = i % 1000;
	for (int i = 0; i < SPES; i++) {
		spes[i] = spe_context_create(0, NULL);
		if (!spes[i] || spe_program_load(spes[i], &kernel) || pthread_create(&threads[i], NULL, run, spes[i]))
			err(1, "starting SPE %d", i);
	}

	/* An inbound mailbox holds four words, so all the work can be sent at once. */
	for (int block = 0; block < BLOCKS; block++)
		send(spes[block % SPES], block);
	for (int block = 0; block < BLOCKS; block++) {
		unsigned int sum;
		while (spe_out_mbox_read(spes[block % SPES], &sum, 1) == 0)
			;
		sums[block % SPES] += sum;
	}
	for (int i = 0; i < SPES; i++) {
		send(spes[i], NO_MORE);
		pthread_join(threads[i], NULL);
		spe_context_destroy(spes[i]);
		printf("SPE %d: %llu\n", i, sums[i]);
	}

	int wrong = 0;
	for (int i = 0; i < BLOCKS * BLOCK_WORDS; i++)
		wrong += numbers[i] != (i % 1000) * (i % 1000);
	printf("%d of %d squares are wrong\n", wrong, BLOCKS * BLOCK_WORDS);
	return wrong != 0;
}
