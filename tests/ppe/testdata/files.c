/* Files, in an empty working folder. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utime.h>

#define SHOW(call) do { errno = 0; long long result = (call); printf("%s = %lld, errno %d\n", #call, result, result < 0 ? errno : 0); } while (0)

static void describe(const char *path)
{
	struct stat s;
	if (lstat(path, &s) == 0)
		printf("%s: type %o, size %lld\n", path, s.st_mode >> 12, S_ISDIR(s.st_mode) ? 0 : (long long)s.st_size);
}

int main(void)
{
	char text[64] = "", more[8] = "";
	FILE *file = fopen("a.txt", "w+");
	for (int i = 0; i < 3000; i++)
		fprintf(file, "line %d\n", i);
	SHOW(fseek(file, -10, SEEK_END));
	SHOW(ftell(file));
	fputs(fgets(text, sizeof text, file), stdout);
	SHOW(fclose(file));

	int fd = open("a.txt", O_RDWR);
	SHOW(pwrite(fd, "LINE", 4, 7));
	SHOW(pread(fd, text, 10, 5));
	SHOW(readv(fd, ((struct iovec[]){{text + 10, 3}, {more, 7}}), 2));
	printf("%.13s|%s\n", text, more);
	SHOW(lseek(dup(fd), 0, SEEK_CUR));
	SHOW(lseek64(fd, 1ll << 33, SEEK_SET));
	SHOW(ftruncate64(fd, 6000));
	SHOW(fcntl(fd, F_GETFL) & O_ACCMODE);
	SHOW(fsync(fd));
	SHOW(isatty(fd));
	SHOW(write(fd, (void *)(long)fd, 4));
	SHOW(read(99, text, 1));

	char *shared = mmap(NULL, 6000, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	char *private = mmap(NULL, 1000, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 4096);
	memcpy(shared + 5000, "shared", 6);
	private[0] = '!';
	SHOW(munmap(shared, 6000));
	SHOW(pread(fd, text, 6, 5000) + pread(fd, text + 6, 4, 4096));
	printf("%.10s|%.4s\n", text, private);
	SHOW(close(fd));

	SHOW(mkdir("folder", 0777));
	SHOW(mkdir("folder", 0777));
	SHOW(rename("a.txt", "folder/b.txt"));
	SHOW(open("a.txt", O_RDONLY));
	SHOW(chdir("folder"));
	SHOW(symlink("b.txt", "soft") + link("b.txt", "hard") + chmod("hard", 0600) + truncate("soft", 12));
	SHOW(readlink("soft", text, sizeof text));
	SHOW(utime("b.txt", &(struct utimbuf){1000, 2000}));
	struct stat s;
	SHOW(stat("b.txt", &s));
	printf("%o %ld %ld\n", s.st_mode, (long)s.st_atime, (long)s.st_mtime);
	puts(strrchr(getcwd(NULL, 0), '/'));
	struct dirent64 **entries;
	for (int count = scandir64(".", &entries, NULL, alphasort64), i = 0; i < count; i++)
		describe(entries[i]->d_name);
	SHOW(rmdir("../folder"));
	SHOW(unlink("hard") + remove("soft") + access("b.txt", R_OK));
	SHOW(access("hard", F_OK));

	file = tmpfile();
	fputs("temporary\n", file);
	rewind(file);
	fputs(fgets(text, sizeof text, file), stdout);
	SHOW(select(0, NULL, NULL, NULL, &(struct timeval){0, 10}));
	return 0;
}
