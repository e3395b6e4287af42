# Nothing is embedded: the host opens _build/kernel.elf, so it must be allowed that folder.
EMBEDDED :=
override RUNFLAGS += --dir _build

include ../rules.mk
