/* Answers the cases of format_test.go with the host's C library.
   Each line in is FUNCTION, TYPE, FORMAT and VALUE, between tabs; each line out adds the answer. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_case(char type, const char *format, const char *value)
{
	union { unsigned long long bits; double real; } v = { strtoull(value, NULL, 16) };
	switch (type) {
	case '4': printf(format, (int)v.bits); break;
	case '8': printf(format, v.bits); break;
	case 'f': printf(format, v.real); break;
	case 's': printf(format, value); break;
	}
}

static void scan_case(char type, const char *format, const char *input)
{
	union { unsigned char b; unsigned short h; unsigned w; unsigned long long d; char text[256]; } v;
	int consumed = -1;
	memset(&v, 0, sizeof v);
	int count = sscanf(input, format, &v, &consumed);
	printf("%d %d ", count, consumed);
	if (type == 's')
		printf("%s", v.text);
	else
		printf("%llx", type == '1' ? v.b : type == '2' ? v.h : type == '4' ? v.w : v.d);
}

int main(void)
{
	char line[1024];
	while (fgets(line, sizeof line, stdin)) {
		char *rest = line;
		line[strcspn(line, "\n")] = 0;
		printf("%s\t[", line);
		char *function = strsep(&rest, "\t"), *type = strsep(&rest, "\t"), *format = strsep(&rest, "\t");
		(*function == 'p' ? print_case : scan_case)(*type, format, rest);
		printf("]\n");
	}
	return 0;
}
