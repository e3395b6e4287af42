package ppe_test

import (
	"debug/elf"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

const plainImage = ".text\n.global _start\n_start: nop\n"

var images = map[string]string{
	"plain": plainImage,
	"slots": plainImage + `.global _SPUEAR_b, _SPUEAR_a
_SPUEAR_b: nop
_SPUEAR_a: nop
.section .toe, "a", @nobits
.balign 16
.global _EAR_z, _EAR_
_EAR_z: .space 16
_EAR_: .space 16
_EAR_y: .space 16
`,
	"relocations": plainImage + `.data
.balign 16
_EAR_d: .space 16
.int first@ppu + 4, second@ppu
.quad first@ppu
`,
	"ea": plainImage + `.data
.quad variable@ppu + 4
.int variable@ppu, host@ppu
.section ._ea, "w", @progbits
.global variable
.space 8
variable: .int 7
`,
}

// installEmbedspu returns a folder with GNU's script, which looks beside itself for gcc, and needs gawk as awk.
func (target target) installEmbedspu(t *testing.T) string {
	archives, _ := filepath.Glob("/usr/src/binutils/binutils-*.tar.xz")
	if len(archives) == 0 {
		testenv.Missing(t, "needs Debian's binutils-source")
	}
	dir := t.TempDir()
	script := must(t, dir, "tar", "-xOf", archives[0], "--occurrence=1", "--wildcards", "*/binutils/embedspu.sh")
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "embedspu"), []byte(script), 0o666),
		os.Symlink(testenv.Tool(t, target.gcc), filepath.Join(dir, "gcc")), os.Symlink(testenv.Tool(t, "gawk"), filepath.Join(dir, "awk"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (target target) testAgainstEmbedspu(t *testing.T) {
	dir := target.installEmbedspu(t)
	for name, source := range images {
		if err := os.WriteFile(filepath.Join(dir, "k.s"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		must(t, dir, testenv.GNU(t, "as"), "k.s", "-o", "k.o")
		must(t, dir, testenv.GNU(t, "ld"), "k.o", "-o", "k")
		for _, pic := range []string{"-fno-pie", "-fPIC"} {
			args := []string{"-m" + target.bits, pic, "-no-pie", "-Wl,--build-id=none", "kernel", "k"}
			must(t, dir, slices.Concat([]string{"env", "PATH=" + dir + ":" + os.Getenv("PATH"), "sh", "./embedspu"}, args, []string{"gnu.o"})...)
			must(t, dir, slices.Concat([]string{"ppu-embedspu"}, args, []string{"ours.o"})...)
			if got, want := describe(t, dir, "ours.o"), describe(t, dir, "gnu.o"); got != want {
				t.Errorf("%s with %s:\n%s\n\nGNU's:\n%s", name, pic, got, want)
			}
		}
	}
}

// describe lists an object's flags, sections, symbols and relocations. The order of symbols is left out.
func describe(t *testing.T, dir, name string) string {
	file, err := elf.Open(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var lines, symbols []string
	for _, s := range file.Sections {
		var data []byte
		if s.Type == elf.SHT_PROGBITS {
			data, _ = s.Data()
		}
		lines = append(lines, fmt.Sprint(s.Name, " ", s.Type, s.Flags, s.Addralign, s.Entsize, s.Link, s.Info, len(data), crc32.ChecksumIEEE(data)))
	}
	all, _ := file.Symbols()
	for _, s := range all {
		symbols = append(symbols, fmt.Sprint(s))
	}
	slices.Sort(symbols)
	for line := range strings.Lines(must(t, dir, "readelf", "-hrW", name)) {
		if fields := strings.Fields(line); strings.Contains(line, "R_PPC") {
			lines = append(lines, fmt.Sprint(slices.Delete(fields, 1, 2))) // without the symbol's number
		} else if strings.Contains(line, "Flags:") || strings.Contains(line, "Machine:") {
			lines = append(lines, fmt.Sprint(fields))
		}
	}
	return strings.Join(append(lines, symbols...), "\n")
}
