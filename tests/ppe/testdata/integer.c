/* Integer code for the benchmark. The first argument names the work. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t seed = 1;
static uint32_t next(void) { return (seed = seed * 1664525 + 1013904223) >> 8; }

static unsigned sieve(void)
{
	static char composite[1 << 20];
	unsigned primes = 0;
	for (int round = 0; round < 25; round++) {
		memset(composite, 0, sizeof composite);
		for (size_t i = 2; i < sizeof composite; i++)
			if (!composite[i] && ++primes)
				for (size_t j = 2 * i; j < sizeof composite; j += i)
					composite[j] = 1;
	}
	return primes;
}

static unsigned crc(void)
{
	uint32_t table[256], sum = ~0u;
	for (uint32_t i = 0; i < 256; i++) {
		table[i] = i;
		for (int bit = 0; bit < 8; bit++)
			table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
	}
	for (int i = 0; i < 30000000; i++)
		sum = table[(sum ^ next()) & 255] ^ sum >> 8;
	return sum;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static unsigned sort(void)
{
	enum { COUNT = 400000 };
	static int numbers[COUNT];
	for (int i = 0; i < COUNT; i++)
		numbers[i] = next();
	qsort(numbers, COUNT, sizeof *numbers, ascending);
	return numbers[COUNT / 2];
}

static unsigned queens(unsigned free, unsigned left, unsigned right)
{
	unsigned count = !free;
	for (unsigned open = free & ~left & ~right; open; open &= open - 1) {
		unsigned bit = open & -open;
		count += queens(free ^ bit, (left | bit) << 1, (right | bit) >> 1);
	}
	return count;
}

static unsigned matrix(void)
{
	enum { N = 360 };
	static unsigned a[N][N], b[N][N];
	unsigned sum = 0;
	for (int i = 0; i < N * N; i++)
		a[i / N][i % N] = next(), b[i % N][i / N] = next();
	for (int i = 0; i < N; i++)
		for (int j = 0; j < N; j++) {
			unsigned dot = 0;
			for (int k = 0; k < N; k++)
				dot += a[i][k] * b[k][j];
			sum += dot % 1000003;
		}
	return sum;
}

int main(int argc, char **argv)
{
	const char *work = argv[argc - 1];
	printf("%u\n", !strcmp(work, "sieve") ? sieve() : !strcmp(work, "crc") ? crc() : !strcmp(work, "sort") ? sort() :
		!strcmp(work, "queens") ? queens((1 << 13) - 1, 0, 0) : matrix());
	return 0;
}
