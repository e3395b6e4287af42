# Stage 2: the SPE is launched once, and waits at its mailbox for each time step.
#
# A read of an empty mailbox blocks, so there is no loop to spin in.

	.include "simd.inc"

# int main(u64 number, u64 job)
	function main
	push_frame
	lr	$3, $4
	brsl	$lr, fetch_job
wait:
	rdch	$3, $SPU_RdInMbox
	brz	$3, finished		# with that 0 as the status
	brsl	$lr, time_step
	wrch	$SPU_WrOutMbox, $sp	# any word will do
	br	wait
finished:
	pop_frame
	bi	$lr
	end_function
