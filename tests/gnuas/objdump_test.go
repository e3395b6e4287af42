package gnuas

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/elf/dump"
	"github.com/spukit/spukit/internal/testenv"
)

// mixed has code, data among the code, runs of zeros, and every kind of symbol.
const mixed = `	.file "mixed.c"
	lnop
	.global _start, data
	.weak absent
	.type _start, @function
_start:	ila $3, data
	hbrr 1f, f
	lqr $4, data+16
1:	brsl $lr, f
	brsl $lr, absent
	br .
	.zero 20
	stop 0x2000
	.size _start, .-_start
	.type f, @function
also_f:
f:	bi $lr
	.long 0, 0
	.type table, @object
table:	.ascii "some text among the code\0\0\0\0"
	.size table, .-table
last:	br _start
	.data
	.balign 16
	.hidden data
data:	.long f, data+4, absent-8, 0x41424344, 5
	.comm common, 16, 16
	.lcomm reserved, 8
	.set constant, 8
`

const overlayScript = `SECTIONS { OVERLAY : { .ovly1 { *(.one) } .ovly2 { *(.two) } } } INSERT AFTER .text`

const overlaid = `	.global _start, __ovly_load, __ovly_return
_start:	brsl $lr, one
	brsl $lr, two
__ovly_load: stop 1
__ovly_return: stop 2
	.type one, @function; .type two, @function
	.section .one, "ax"
one:	br two
	.section .two, "ax"
two:	lnop
	brz $3, two
	bi $lr
`

// everyOpcode returns words with each opcode and random operands.
func everyOpcode() (data []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for opcode := range uint32(1 << 11) {
		for _, mask := range []uint32{0, 0x3fff, 0xc3fff, 0x1fffff, 0x1fffff} {
			data = binary.BigEndian.AppendUint32(data, opcode<<21|random.Uint32()&mask)
		}
	}
	return data
}

// madeUpSuffix matches the letters that GNU adds to a mnemonic for bits that the instruction ignores.
var madeUpSuffix = regexp.MustCompile(`(?m)(\t(?:syncc?|hbrp?))d?e?(\t|$)|(\t(?:bi\w*|iret))p(d?e?\t)`)

func TestObjdump(t *testing.T) {
	gnu, dir := testenv.GNU(t, "objdump"), t.TempDir()
	ours := filepath.Join(testenv.Commands(t, "spu-objdump"), "spu-objdump")
	tool := func(name string, args ...string) { run(t, dir, nil, testenv.GNU(t, name), args...) }
	write(t, dir, "mixed.s", []byte(mixed))
	write(t, dir, "overlay.ld", []byte(overlayScript))
	write(t, dir, "overlaid.o", gnuObject(t, []byte(overlaid)))
	write(t, dir, "ours.o", ourObject(t, "mixed.s", []byte(mixed), asm.Options{LineTable: true, Dir: dir}))
	write(t, dir, "start.o", gnuObject(t, workload(t, "start")))
	write(t, dir, "sort.o", gnuObject(t, workload(t, "sort")))
	write(t, dir, "words.bin", everyOpcode())
	tool("as", "-g", "mixed.s", "-o", "mixed.o")
	tool("ld", "mixed.o", "-o", "mixed.elf")
	tool("ld", "-q", "start.o", "sort.o", "-o", "sort.elf")
	tool("ld", "-T", "overlay.ld", "overlaid.o", "-o", "overlaid.elf")
	tool("strip", "mixed.elf", "-o", "stripped.elf")
	tool("ar", "rc", "lib.a", "mixed.o", "sort.o")

	requests := []string{"-D -b binary -m spu words.bin", "-Ds -b binary -m spu --adjust-vma=0x3000 --stop-address=0x4000 words.bin", "-dhrt lib.a"}
	for _, flags := range []string{"-d", "-dr", "-drw", "-dz --no-show-raw-insn", "-S", "-dl", "-h", "-hw", "-t", "-r", "-s", "-f", "-x", "-Dhrt -j .data", "--disassemble=f", "-ds --start-address=0xc --stop-address=0x28"} {
		requests = append(requests, flags+" mixed.o ours.o mixed.elf stripped.elf sort.o sort.elf overlaid.elf")
	}
	for seed := range uint64(10) {
		name := fmt.Sprintf("random%d.o", seed)
		write(t, dir, name, gnuObject(t, randomProgram(seed, 120)))
		requests = append(requests, "-dxs "+name)
	}
	for _, request := range requests {
		args := strings.Fields(request)
		want := madeUpSuffix.ReplaceAll(run(t, dir, nil, gnu, args...), []byte("$1$2$3$4"))
		same(t, request, string(want), string(run(t, dir, nil, ours, args...)))
	}
}

func reassemble(t *testing.T, file dump.File) []byte {
	t.Helper()
	var source bytes.Buffer
	if err := dump.WriteAssembly(&source, file); err != nil {
		t.Fatal(err)
	}
	return ourObject(t, "again.s", source.Bytes(), asm.Options{})
}

func TestDisassemblyAssemblesBack(t *testing.T) {
	t.Run("any word", func(t *testing.T) {
		data := append(everyOpcode(), 1, 2, 3)
		again := testenv.Must(elf.ReadObject("again.o", reassemble(t, dump.Raw("words", data, 0x100))))
		if text := again.Sections[0]; !bytes.Equal(text.Data, data) || len(text.Relocs) > 0 {
			t.Error("the bytes differ, or wait for a link")
		}
	})

	sources := map[string][]byte{"mixed": []byte(mixed)}
	for _, c := range storedCases(t) {
		sources[c.name] = c.source
	}
	for _, name := range workloads {
		sources[name] = workload(t, name)
	}
	for seed := range uint64(30) {
		sources[fmt.Sprint("random", seed)] = randomProgram(seed, 120)
	}
	for name, source := range sources {
		first := ourObject(t, "t.s", source, asm.Options{})
		again := reassemble(t, dump.Object(testenv.Must(elf.ReadObject(name, first))))
		same(t, name, describe(first), describe(again))
	}

	t.Run("image", func(t *testing.T) {
		objects := [][]byte{gnuObject(t, workload(t, "start")), gnuObject(t, workload(t, "sort"))}
		image := testenv.Must(elf.ReadImage("a.out", gnuImage(t, objects, "-q")))
		again := testenv.Must(elf.ReadObject("again.o", reassemble(t, dump.Image(image))))
		for _, want := range image.Sections {
			if got := again.Section(want.Name); want.Flags&elf.Alloc != 0 && (got == nil || got.Size() != want.Size() || !bytes.Equal(got.Data, want.Data) || len(got.Relocs) > 0) {
				t.Errorf("%s differs", want.Name)
			}
		}
	})
}
