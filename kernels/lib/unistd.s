# POSIX's files, by descriptor.

	.include "hostcall.inc"

	.text
	.balign	4

# int open(const char *path, int flags, [int mode])
# Flags: read 0, write 1, both 2; create 0x40, truncate 0x200, append 0x400.
	.global	open
	lib_function open
	host_arguments 2
	andi	$4, $4, 0x40
	brz	$4, 1f			# only a new file has a mode
	stqr	$5, __host_arguments + 32
1:	host_stop HOST_POSIX, 15
	br	__host_result
	lib_end	open

# int close(int fd)
	.global	close
	host_function close, HOST_POSIX, 2, 1

# ssize_t read(int fd, void *buffer, size_t size)
	.global	read
	host_function read, HOST_POSIX, 16, 3

# ssize_t write(int fd, const void *buffer, size_t size)
	.global	write
	host_function write, HOST_POSIX, 27, 3

# off_t lseek(int fd, off_t offset, int whence)
	.global	lseek
	host_function lseek, HOST_POSIX, 9, 3

# int unlink(const char *path)
	.global	unlink
	host_function unlink, HOST_POSIX, 24, 1
