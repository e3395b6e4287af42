SPU_OBJECTS := _build/kernel.o _build/halve.o _build/triple.o
SPU_LDFLAGS := -T overlays.ld

include ../rules.mk
