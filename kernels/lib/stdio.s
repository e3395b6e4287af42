# C's files. A FILE * is a number that only the host understands, or 0.

	.include "hostcall.inc"

	.text
	.balign	4

# FILE *fopen(const char *path, const char *mode)
	.global	fopen
	host_function fopen, HOST_C99, 10, 2

# FILE *tmpfile(void)
	.global	tmpfile
	host_function tmpfile, HOST_C99, 32, 0

# int fclose(FILE *file)
	.global	fclose
	host_function fclose, HOST_C99, 2, 1

# int fflush(FILE *file)
	.global	fflush
	host_function fflush, HOST_C99, 5, 1

# size_t fread(void *buffer, size_t size, size_t count, FILE *file)
	.global	fread
	host_function fread, HOST_C99, 13, 4

# size_t fwrite(const void *buffer, size_t size, size_t count, FILE *file)
	.global	fwrite
	host_function fwrite, HOST_C99, 18, 4

# int getchar(void)
	.global	getchar
	host_function getchar, HOST_C99, 20, 0

# int fgetc(FILE *file)
	.global	fgetc
	host_function fgetc, HOST_C99, 6, 1

# int ungetc(int c, FILE *file)
	.global	ungetc
	host_function ungetc, HOST_C99, 34, 2

# char *fgets(char *buffer, int size, FILE *file)
	.global	fgets
	host_function fgets, HOST_C99, 8, 3

# int fputc(int c, FILE *file)
	.global	fputc
	host_function fputc, HOST_C99, 11, 2

# int fputs(const char *text, FILE *file)
	.global	fputs
	host_function fputs, HOST_C99, 12, 2

# int fseek(FILE *file, long offset, int whence)
	.global	fseek
	host_function fseek, HOST_C99, 15, 3

# long ftell(FILE *file)
	.global	ftell
	host_function ftell, HOST_C99, 17, 1

# void rewind(FILE *file)
	.global	rewind
	host_procedure rewind, HOST_C99, 28, 1

# int feof(FILE *file)
	.global	feof
	host_function feof, HOST_C99, 3, 1

# int ferror(FILE *file)
	.global	ferror
	host_function ferror, HOST_C99, 4, 1

# int remove(const char *path)
	.global	remove
	host_function remove, HOST_C99, 26, 1

# int rename(const char *from, const char *to)
	.global	rename
	host_function rename, HOST_C99, 27, 2

# void perror(const char *prefix)
	.global	perror
	lib_function perror
	lqr	$4, errno
	host_arguments 2
	host_stop HOST_C99, 22
	bi	$0
	lib_end	perror
