	.global _start
_start:	ai $1,$1,-32
	il $80,3
1:	brsl $0,f
	brsl $0,g
	ai $80,$80,-1
	brnz $80,1b
	stop 0x2000
	.section .ov1,"ax"
	.global f; .type f,@function
f:	stqd $0,16($1); stqd $1,-32($1); ai $1,$1,-32
	brsl $0,g
	ai $1,$1,32; lqd $0,16($1)
	bi $0
	.section .ov2,"ax"
	.global g; .type g,@function
g:	a $3,$3,$3
	bi $0
