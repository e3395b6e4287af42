package tests

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spukit/spukit/internal/testenv"
)

// capped runs a command line with 1 GiB of memory. The cap on CPU time is loose: it only turns a hang into a failure.
func (w workplace) capped(line string) (printed string, status int) {
	w.Helper()
	if runtime.GOOS != "linux" {
		w.Skip("the caps are Linux's")
	}
	return w.run(testenv.Tool(w, "sh"), "-c", "ulimit -d 1048576 && ulimit -t 30 && exec "+line)
}

// checkLyingHeaders makes one size, count or offset of a good file enormous. Every command must refuse the file by name.
func checkLyingHeaders(t *testing.T, commands string) {
	w := newWorkplace(t, commands)
	w.write("k.s", []byte(".global _start\n_start: stop 0x2000\n"))
	w.expect(`\A\z`, "spu-as", "k.s", "-o", "k.o")
	w.expect(`\A\z`, "spu-ld", "k.o", "-o", "k")
	object, image := w.read("k.o"), w.read("k")

	// The places of fields in ELF's 32-bit headers.
	const segments, sections, segmentCount, sectionCount = 28, 32, 44, 48
	const sectionHeader, sectionOffset, sectionSize, segmentOffset, segmentSize = 40, 16, 20, 4, 16
	lie := func(file []byte, at uint32) []byte {
		file = bytes.Clone(file)
		binary.BigEndian.PutUint16(file[at:], 0xf0f0) // all of a count, or the high half of a word
		return file
	}
	text, code := binary.BigEndian.Uint32(object[sections:])+sectionHeader, binary.BigEndian.Uint32(image[segments:])
	archive := func(name, size string) []byte {
		return fmt.Appendf(nil, "!<arch>\n%-48s%-10s`\n%s", name, size, object)
	}
	linkers := []string{"spu-run bad", "spu-objdump -d bad", "spu-ld --whole-archive bad -o out"}
	loaders := []string{"spu-run bad", "spu-objdump -d bad", "ppu-embedspu k bad out", "spu-timing bad"}
	objects := append(slices.Clone(linkers), "spu-timing bad")
	for name, c := range map[string]struct {
		file  []byte
		lines []string
	}{
		"section table":  {lie(object, sections), objects},
		"section count":  {lie(object, sectionCount), objects},
		"section offset": {lie(object, text+sectionOffset), objects},
		"section size":   {lie(object, text+sectionSize), objects},
		"segment table":  {lie(image, segments), loaders},
		"segment count":  {lie(image, segmentCount), loaders},
		"segment offset": {lie(image, code+segmentOffset), loaders},
		"segment size":   {lie(image, code+segmentSize), loaders},
		"member size":    {archive("k.o/", "9999999999"), linkers},
		"negative size":  {archive("k.o/", "-60"), linkers},
		"name offset":    {archive("/999999999", fmt.Sprint(len(object))), linkers},
		"name length":    {archive("#1/999999999", fmt.Sprint(len(object))), linkers},
	} {
		w.write("bad", c.file)
		for _, line := range c.lines {
			if printed, status := w.capped(line); status != 1 && status != 125 || !strings.Contains(printed, "error: bad: ") {
				t.Errorf("%s: %s gives status %d and\n%.500s", name, line, status, printed)
			}
		}
	}
}

// checkSizeLimits holds the commands to the limits on one input file and on main memory.
func checkSizeLimits(t *testing.T, commands string) {
	w := newWorkplace(t, commands)
	w.write("k.s", []byte("_start: stop 0x2000\n"))
	w.write("huge", nil)
	if err := os.Truncate(filepath.Join(w.dir, "huge"), 256<<20+1); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"spu-as huge": "256 MiB", "spu-ld huge": "256 MiB", "spu-objdump -d huge": "256 MiB", "spu-timing huge": "256 MiB", "spu-sched huge": "256 MiB",
		"ppu-embedspu k huge out": "256 MiB", "spu-study run tsp --input huge": "256 MiB",
		"spu-run huge": "256 MiB", "spu-run k.s --buffer b=@huge": "256 MiB", "spu-run - </dev/zero": "256 MiB",
		"spu-run k.s --buffer a=3G --buffer b=1025M": "4 GiB",
	} {
		if printed, status := w.capped(line); status != 1 && status != 125 || !strings.Contains(printed, want) {
			t.Errorf("%s gives status %d and\n%.500s", line, status, printed)
		}
	}
	if printed, _ := w.capped("spu-run k.s --buffer b=4G --set b+0xfffffffc=7 --print b+0xfffffffc:u32:1"); !strings.HasSuffix(printed, " = 7\n") {
		t.Errorf("the last word of 4 GiB, under a cap of 1 GiB: %.500s", printed)
	}
}
