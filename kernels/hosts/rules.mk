# The rules that the example hosts share. In an example's folder:
#
#	make run            build a 64-bit host and run it
#	make run BITS=32    the same with a 32-bit host
#
# All that is built goes under _build/, a name that go:embed passes over. The output should be the file expected.txt.

BITS ?= 64
CC := $(if $(filter 32,$(BITS)),powerpc,powerpc64)-linux-gnu-gcc
CFLAGS ?= -O2 -g -Wall
OUT := _build/$(BITS)

# An example may change these before it includes this file.
SPU_OBJECTS ?= _build/kernel.o
EMBEDDED ?= $(OUT)/kernel.o

$(OUT)/host: host.c $(EMBEDDED) _build/libspe2/libspe2.c | _build/kernel.elf
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -static -pthread -I_build/libspe2 $^ -o $@

# The first argument names the spe_program_handle_t that the host declares.
$(OUT)/kernel.o: _build/kernel.elf
	@mkdir -p $(@D)
	ppu-embedspu -m$(BITS) kernel $< $@

_build/kernel.elf: $(SPU_OBJECTS)
	spu-ld --runtime $(SPU_LDFLAGS) $^ -o $@

_build/%.o: %.s
	@mkdir -p $(@D)
	spu-as -g $< -o $@

_build/libspe2/libspe2.c:
	ppu-embedspu --write-libspe2 $(@D)

run: $(OUT)/host
	@spu-run $(RUNFLAGS) $<

clean:
	rm -rf _build

.PHONY: run clean
