/* Ordinary C: formatting, libm, strings, sorting, allocation and non-local jumps. */
#define _GNU_SOURCE
#include <complex.h>
#include <ctype.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

static uint64_t state = 88172645463325252ull;
static uint64_t next(void)
{
	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

static void integers(void)
{
	for (int i = 0; i < 40; i++) {
		int64_t a = next(), b = (int64_t)next() >> i | 1;
		int32_t c = a, d = b;
		printf("%" PRId64 " %" PRIu64 " %" PRId64 " %d %u %d %" PRIx64 " %d %d\n", a / b, (uint64_t)a % b, a >> (d & 63),
		       c / d, (uint32_t)c % d, (int16_t)c * (int8_t)d, __builtin_bswap64((uint64_t)a * b), __builtin_popcountll(a), __builtin_clzll(b));
	}
}

static void mathematics(void)
{
	double (*const functions[])(double) = {sin, cos, tan, exp, log, sqrt, cbrt, atan, sinh, erf, lgamma, floor, rint, round, log1p, j0};
	for (unsigned f = 0; f < sizeof functions / sizeof *functions; f++)
		for (double x = -2.75; x < 1e6; x = fabs(x) * 17.3)
			printf("%a\n", functions[f](x));
	for (int i = 0; i < 20; i++) {
		volatile float x = (float)(int32_t)next() / 3e8f;
		volatile long double wide = x;
		printf("%.9g %.9g %.9g %g %ld %.30Lg %g\n", sinf(x), expf(x), powf(fabsf(x), 2.5f), fmod(x, 0.3), lround(x * 1e3), sqrtl(wide * wide + 1) / 3,
		       cabs(cexp(x + 2 * I) / (1 - x * I)));
	}
	const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
	for (int i = 0; i < 4; i++) {
		volatile double one = 1, three = 3, zero = 0, huge = 1e308;
		fesetround(modes[i]);
		feclearexcept(FE_ALL_EXCEPT);
		volatile double third = one / three, infinite = one / zero, overflow = huge * huge;
		printf("%a %g %g %#x %.3f\n", third, infinite, overflow, fetestexcept(FE_ALL_EXCEPT), 0.0005);
	}
	printf("%.17g %g %e\n", strtod("2.2250738585072011e-308", NULL), strtof("0x1.8p3", NULL), 4.9e-324);
}

static int ascending(const void *a, const void *b) { return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b); }

static void memory(void)
{
	unsigned sum = 0;
	int *numbers = NULL;
	for (size_t count = 100; count < 300000; count *= 5) { /* from the heap into mappings of their own */
		numbers = realloc(numbers, count * sizeof *numbers);
		for (size_t i = count == 100 ? 0 : count / 5; i < count; i++)
			numbers[i] = i < 2000 ? (int)next() : (int)i;
		qsort(numbers, count < 2000 ? count : 2000, sizeof *numbers, ascending);
		for (size_t i = 0; i < count; i += 7)
			sum = sum * 31 + numbers[i];
	}
	free(numbers);
	static char text[700], copy[700];
	for (int length = 0; length < 600; length += 37) {
		memset(text, 0, sizeof text);
		for (int i = 0; i < length; i++)
			text[length % 9 + i] = 'a' + next() % 26;
		memmove(text, text + length % 9, length + 1);
		strcpy(copy + 3, text);
		sum = sum * 31 + strlen(copy + 3) + !memcmp(text, copy + 3, length) + strcspn(text, "qx") + !!strstr(text, "ab") + toupper(text[0]);
	}
	printf("%08x\n", sum);
}

static jmp_buf back;
static void goodbye(void) { puts("goodbye"); }

int main(int argc, char **argv)
{
	atexit(goodbye);
	printf("%d [%s] [%s] %s\n", argc, argv[1], argv[2], getenv("GREETING"));
	int number;
	char word[16], date[64];
	while (scanf("%d %15s", &number, word) == 2)
		printf("%-8s|%+05d|%ls\n", word, number, L"wide");
	integers();
	mathematics();
	memory();
	strftime(date, sizeof date, "%F %T %A", gmtime(&(time_t){1163203200}));
	puts(date);
	if (!setjmp(back))
		longjmp(back, 1);
	return 42;
}
