# Nothing is embedded: the host opens build/kernel.elf, so it must be allowed that folder.
EMBEDDED :=
override RUNFLAGS += --dir build

include ../rules.mk
