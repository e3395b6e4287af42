# Transfers of runs: values of neighbouring sites that lie side by side in main memory.

	registers next_register, data, bytes, place, end, more, ls, ea, size

# Starts to fetch a run of "bytes" bytes, and notes its sites' places. data is a free
# line of the slot, and moves on to the next one.
#
# A run may start in the middle of a quadword, so the transfer takes a little more. It
# goes to the same offset in a line as it comes from, or each line would be two requests.
.macro get_run from
	hbrr	.Lnext_place\@, .Lplace\@
	andi	place, \from, LINE - 1
	a	place, place, data
	a	end, place, bytes
	andi	ls, place, -16
	andi	ea, \from, -16
	rotqmbyi ea, ea, -4		# a pointer is the low word of an address
	sf	size, ls, end
	ai	size, size, 15
	andi	size, size, -16
	dma_get	ls, ea, size, tag
	ai	data, end, LINE - 1
	andi	data, data, -LINE
.Lplace\@:
	stqd	place, 0(places)
	a	place, place, step
	ai	places, places, PLACES_BYTES
	clgt	more, end, place
.Lnext_place\@:
	brnz	more, .Lplace\@
.endm

# Starts to fetch the whole chunk as one run.
.macro get_chunk
	ai	data, slot, SLOT_DATA
	mpyu	bytes, count, step
	get_run	address
.endm

# Starts to write the whole chunk. Only the lattice's last can end within a quadword,
# and the host leaves room after it.
.macro put_chunk
	ai	ls, slot, SLOT_DATA
	rotqmbyi ea, address, -4
	mpyu	size, count, step
	ai	size, size, 15
	andi	size, size, -16
	dma_put	ls, ea, size, tag
.endm
