/* The host of the stage "ppe": it starts simd.s on some SPEs, follows a share of the
 * photons itself meanwhile, and adds up the results.
 *
 *	photons PHOTONS SPES SHARE SEED ALBEDO ANISOTROPY INDEX
 *
 * SHARE counts the photons that the PPE takes. The last three are in hundredths. */

#include <libspe2.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* As in job.inc. */
enum { BINS = 32, REFLECTED = BINS, GAMBLED, TOTALS };
enum { MOST_SPES = 16 };

/* ppu-embedspu makes this of the SPU's executable. */
extern spe_program_handle_t photons_spu;

struct medium {
	float absorbed, anisotropy, index, launch_weight;
};

/* What driver.s fetches, and what it sends back. DMA is quickest in whole lines of 128 bytes. */
static struct __attribute__((aligned(128))) job {
	uint64_t totals[2];
	uint32_t photons[4];
	float medium[4][4];
	uint32_t streams[12][4];
} jobs[MOST_SPES];

static struct __attribute__((aligned(128))) {
	float totals[TOTALS][4];
} results[MOST_SPES];

static void check(int ok, const char *what)
{
	if (!ok) {
		perror(what);
		exit(1);
	}
}

/* The top half of a linear congruential generator with Knuth's constants. */
static uint32_t next_word(uint64_t *state)
{
	*state = *state * 6364136223846793005u + 1442695040888963407u;
	return *state >> 32;
}

/* Above 0 and up to 1. */
static float uniform(uint64_t *state)
{
	return (int)((next_word(state) >> 8) + 1) * 0x1p-24f;
}

/* The steps of scalar.s. */
static void follow(struct medium m, uint64_t *random, double totals[TOTALS])
{
	float z = 0, w = 1, weight = m.launch_weight, g = m.anisotropy, n = m.index;

	while (weight > 0) {
		z -= logf(uniform(random)) * w;
		if (z < 0) {
			float square = 1 - n * n * (1 - w * w);

			z = -z, w = -w;
			if (square > 0) {
				float c = sqrtf(square);
				float s = (n * w - c) / (n * w + c), p = (w - n * c) / (w + n * c);
				float leaves = weight * (1 - (s * s + p * p) / 2);

				totals[REFLECTED] += leaves;
				weight -= leaves;
			}
		}
		totals[z < BINS / 2 ? (int)(2 * z) : BINS - 1] += weight * m.absorbed;
		weight -= weight * m.absorbed;

		float u = 2 * uniform(random) - 1, s = (u + g) / (1 + g * u);
		float cosine = s + g * (1 - s * s) / 2;

		w = w * cosine + sqrtf(fabsf((1 - w * w) * (1 - cosine * cosine))) * cosf(2 * (float)M_PI * uniform(random));
		if (weight <= 0.001f) {
			float after = uniform(random) <= 0.125f ? 8 * weight : 0;

			totals[GAMBLED] += after - weight;
			weight = after;
		}
	}
}

static spe_context_ptr_t contexts[MOST_SPES];

/* spe_context_run returns only when the SPE stops, so each needs a thread. */
static void *run_spe(void *job)
{
	unsigned entry = SPE_DEFAULT_ENTRY;

	check(spe_context_run(contexts[(struct job *)job - jobs], &entry, 0, job, NULL, NULL) == 0, "spe_context_run");
	return NULL;
}

static long long nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	int spes = argc == 8 ? atoi(argv[2]) : 0;

	if (spes < 1 || spes > MOST_SPES) {
		fputs("usage: photons PHOTONS SPES SHARE SEED ALBEDO ANISOTROPY INDEX\n", stderr);
		return 2;
	}
	int share = atoi(argv[3]), rest = atoi(argv[1]) - share;
	uint64_t random = strtoull(argv[4], NULL, 10);
	double n = atoi(argv[7]) / 100.0;
	struct medium m = {(100 - atoi(argv[5])) / 100.0, atoi(argv[6]) / 100.0, n, 4 * n / ((n + 1) * (n + 1))};

	for (int i = 0; i < spes; i++) {
		struct job *job = &jobs[i];

		job->totals[0] = (uintptr_t)&results[i];
		job->photons[0] = (rest + i) / spes;
		for (int word = 0; word < 4; word++) {
			job->medium[0][word] = m.absorbed;
			job->medium[1][word] = m.anisotropy;
			job->medium[2][word] = m.index;
			job->medium[3][word] = m.launch_weight;
			for (int j = 0; j < 12; j++)
				job->streams[j][word] = next_word(&random) | 1;
		}
		check((contexts[i] = spe_context_create(0, NULL)) != NULL, "spe_context_create");
		check(spe_program_load(contexts[i], &photons_spu) == 0, "spe_program_load");
	}

	pthread_t threads[MOST_SPES];
	double totals[TOTALS] = {0};
	long long start = nanoseconds();

	for (int i = 0; i < spes; i++)
		check(pthread_create(&threads[i], NULL, run_spe, &jobs[i]) == 0, "pthread_create");
	long long own = nanoseconds();
	for (int i = 0; i < share; i++)
		follow(m, &random, totals);
	own = nanoseconds() - own;
	for (int i = 0; i < spes; i++)
		pthread_join(threads[i], NULL);
	printf("%lld ns in all, %lld on the PPE\n", nanoseconds() - start, own);

	for (int entry = 0; entry < TOTALS; entry++) {
		for (int i = 0; i < spes; i++)
			for (int word = 0; word < 4; word++)
				totals[entry] += results[i].totals[entry][word];
		printf("%.17g\n", totals[entry]);
	}
	for (int i = 0; i < spes; i++)
		spe_context_destroy(contexts[i]);
	return 0;
}
