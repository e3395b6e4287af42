# Text to standard output.

	.include "hostcall.inc"

	.text
	.balign	4

# int puts(const char *line), which adds a newline
	.global	puts
	host_function puts, HOST_C99, 25, 1

# int putchar(int c)
	.global	putchar
	host_function putchar, HOST_C99, 24, 1
