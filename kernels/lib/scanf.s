# scanf and its family. The host parses, and stores through pointers to local
# store, which need no alignment.

	.include "hostcall.inc"

	.text
	.balign	4

# int scanf(const char *format, ...)
	.global	scanf
	host_variadic scanf, 38, 1

# int fscanf(FILE *file, const char *format, ...)
	.global	fscanf
	host_variadic fscanf, 36, 2

# int sscanf(const char *text, const char *format, ...)
	.global	sscanf
	host_variadic sscanf, 41, 2

	host_spill
