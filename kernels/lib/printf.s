# printf and its family. The host does the formatting.
#
# Each value lies at the left of its own register: an int or a pointer in word
# 0, a long long or a double in words 0 and 1. %f wants a double, so convert a
# float with fesd first.

	.include "hostcall.inc"

	.text
	.balign	4

# int printf(const char *format, ...)
	.global	printf
	host_variadic printf, 37, 1

# int fprintf(FILE *file, const char *format, ...)
	.global	fprintf
	host_variadic fprintf, 35, 2

# int sprintf(char *buffer, const char *format, ...)
	.global	sprintf
	host_variadic sprintf, 40, 2

# int snprintf(char *buffer, size_t size, const char *format, ...)
	.global	snprintf
	host_variadic snprintf, 39, 3

	host_spill
