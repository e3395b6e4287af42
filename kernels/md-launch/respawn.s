# Stage 1: the SPE is launched for one time step, as if it were a function call.

	.include "simd.inc"

# int main(u64 number, u64 job)
	function main
	push_frame
	lr	$3, $4
	brsl	$lr, fetch_job
	brsl	$lr, time_step
	il	$3, 0
	pop_frame
	bi	$lr
	end_function
