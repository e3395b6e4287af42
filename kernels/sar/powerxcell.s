# Stage 5: the code of stage 4, on the PowerXCell 8i.
#
# There double precision is pipelined like single: one instruction a cycle, with
# the result after 9. double.s has 16 vectors side by side, which covers that.

	.include "double.s"
