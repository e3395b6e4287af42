SPU_OBJECTS := build/kernel.o build/halve.o build/triple.o
SPU_LDFLAGS := -T overlays.ld

include ../rules.mk
