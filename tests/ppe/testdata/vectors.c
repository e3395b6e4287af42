/* AltiVec as programs use it: by intrinsics, and in loops that the compiler vectorises. */
#include <altivec.h>
#include <stdio.h>

enum { COUNT = 256 };
static float x[COUNT] __attribute__((aligned(16))), y[COUNT] __attribute__((aligned(16)));
static short samples[COUNT];
static unsigned char pixels[COUNT + 16] __attribute__((aligned(16)));

#define SHOW(expression) show(#expression, (vector unsigned int)(expression))
static void show(const char *name, vector unsigned int v) { printf("%s: %08x %08x %08x %08x\n", name, v[0], v[1], v[2], v[3]); }

__attribute__((optimize("tree-vectorize"))) static int energy(void)
{
	int sum = 0;
	for (int i = 0; i < COUNT; i++)
		sum += samples[i] * samples[i] >> 8 ^ pixels[i];
	return sum;
}

int main(void)
{
	for (int i = 0; i < COUNT; i++)
		x[i] = i * 0.37f - 20, y[i] = 1.0f / (i + 1), samples[i] = i * 7919, pixels[i] = i * 37;
	printf("%d\n", energy());

	vector float sum = {0};
	for (int i = 0; i < COUNT; i += 4)
		sum = vec_madd(vec_ld(0, x + i), vec_ld(0, y + i), sum);
	SHOW(sum);
	SHOW(vec_cts(vec_abs(sum), 8));
	SHOW(vec_sel(sum, vec_floor(sum), vec_cmpgt(sum, vec_splat(sum, 1))));
	for (int offset = 0; offset < 40; offset += 13) {
		vector unsigned char v = vec_perm(vec_ld(0, pixels + offset), vec_ld(15, pixels + offset), vec_lvsl(0, pixels + offset));
		SHOW(vec_adds(v, vec_sld(v, v, 3)));
		SHOW(vec_msum(v, v, vec_splat_u32(1)));
		SHOW(vec_packsu(vec_mule(v, v), vec_sr(vec_mulo(v, v), vec_splat_u16(7))));
		printf("%d %d\n", vec_any_gt(v, vec_splat_u8(-9)), vec_all_ne(v, vec_splat_u8(0)));
	}
	return 0;
}
