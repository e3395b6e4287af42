# Main memory from the host's heap, for DMA. Sizes and addresses have 64 bits,
# in words 0 and 1.

	.include "hostcall.inc"

	.text
	.balign	4

# u64 malloc_ea(u64 size), in whole lines of 128 bytes; 0 if there is no room
	.global	malloc_ea
	host_function malloc_ea, HOST_HEAP, 3, 1

# void free_ea(u64 ea)
	.global	free_ea
	host_procedure free_ea, HOST_HEAP, 2, 1
