package gnuas

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/internal/testenv"
)

// encodings returns every mnemonic and operand form as one source, and the words that GNU's opcode table gives them.
func encodings(t *testing.T) (source []byte, rows []map[string]string) {
	t.Helper()
	rows = testenv.Table(t, "vectors/encodings.tsv")
	for _, row := range rows {
		source = append(source, row["asm"]+"\n"...)
	}
	return source, rows
}

func TestEncodings(t *testing.T) {
	source, rows := encodings(t)
	object, warnings, err := asm.Assemble("t.s", source, asm.Options{})
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	text := object.Sections[0]
	for i, row := range rows {
		if got := hex.EncodeToString(text.Data[4*i : 4*i+4]); got != row["word"] {
			t.Errorf("%s: got %s, want %s", row["asm"], got, row["word"])
		}
	}
	compare(t, source)
}

// compare assembles a source with both assemblers.
func compare(t *testing.T, source []byte) (gnu, ours []byte) {
	t.Helper()
	gnu, ours = gnuObject(t, source), ourObject(t, "t.s", source, asm.Options{})
	same(t, "object", describe(gnu), describe(ours))
	return gnu, ours
}

var workloads = []string{"chacha", "sgemm", "sort", "stencil", "transpose"}

func workload(t *testing.T, name string) []byte {
	t.Helper()
	return testenv.Must(os.ReadFile(testenv.Root(t, "tests/workloads/testdata/"+name+".s")))
}

func TestWorkloads(t *testing.T) {
	gnuStart, ourStart := compare(t, workload(t, "start"))
	for _, name := range workloads {
		t.Run(name, func(t *testing.T) {
			gnu, ours := compare(t, workload(t, name))
			want := describe(gnuImage(t, [][]byte{gnuStart, gnu}))
			same(t, "linked by GNU ld", want, describe(gnuImage(t, [][]byte{ourStart, ours})))
			same(t, "linked by ours", describe(ourImage(gnuStart, gnu)), describe(ourImage(ourStart, ours)))
		})
	}
}

// TestNewlib compares our preprocessor and assembler with GCC's and GNU's, on every SPU assembly file of newlib.
func TestNewlib(t *testing.T) {
	archives := testenv.Must(filepath.Glob("/usr/src/newlib/newlib-*.tar.xz"))
	if len(archives) == 0 {
		testenv.Missing(t, "needs Debian's newlib-source")
	}
	gcc, dir := testenv.Tool(t, "powerpc-linux-gnu-gcc"), t.TempDir()
	run(t, dir, nil, testenv.Tool(t, "tar"), "xf", archives[0], "--wildcards", "*/spu/*.[Sh]")
	files := 0
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if !strings.HasSuffix(path, ".S") {
			return err
		}
		files++
		source, variants := testenv.Must(os.ReadFile(path)), []string{"PLAIN"}
		if strings.Contains(string(source), "_STD_MAIN") {
			variants = append(variants, "_STD_MAIN", "_PROFILE")
		}
		for _, define := range variants {
			t.Run(filepath.Base(path)+"/"+define, func(t *testing.T) {
				gnu := gnuObject(t, run(t, dir, nil, gcc, "-E", "-P", "-undef", "-D"+define, path))
				same(t, "object", describe(gnu), describe(ourObject(t, path, source, asm.Options{Defines: []string{define}})))
			})
		}
		return nil
	})
	if err != nil || files < 21 {
		t.Fatalf("found %d files of 21: %v", files, err)
	}
}

// TestLineTables has GNU's addr2line read both assemblers' tables, after GNU ld has linked them.
func TestLineTables(t *testing.T) {
	addr2line := testenv.GNU(t, "addr2line")
	for name, source := range map[string]string{
		"hand-written": "_start: il $3, 1\n\n\tai $3, $3, 1 ; lnop\n.data\n.long 1\n.section .text.b, \"ax\"\n\tlnop\n# far\n" + strings.Repeat("\n", 300) + "\tstop\n",
		"compiled": ".file 1 \"a.c\"\n.file 2 \"/usr/b.h\"\n_start:\n.loc 1 10 0\nlnop\n.loc 2 3 5 is_stmt 0\nlnop\nlnop\n" +
			".loc 1 9 0 discriminator 2\nlnop\n.space 400\n.loc 1 900\nstop\n",
	} {
		dir := t.TempDir()
		places := func(object []byte) string {
			write(t, dir, "a.out", gnuImage(t, [][]byte{object}))
			return string(run(t, dir, []byte("0\n4\n8\nc\n10\n1a0\n"), addr2line, "-s"))
		}
		want := places(gnuObject(t, []byte(source), "-g"))
		if strings.Count(want, "?") > 2 {
			t.Fatalf("%s: GNU's own table has no lines:\n%s", name, want)
		}
		same(t, name, want, places(ourObject(t, "t.s", []byte(source), asm.Options{LineTable: true})))
	}
}
