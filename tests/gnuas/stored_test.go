package gnuas

import (
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/spukit/spukit/asm"
	"github.com/spukit/spukit/internal/testenv"
)

var update = flag.Bool("update", false, "store what GNU as makes of each source in testdata")

// A storedCase is NAME.s in an archive of testdata, and NAME.gnu after it, which describes GNU's object.
type storedCase struct {
	name   string
	source []byte
	gnu    string
}

func storedCases(t *testing.T) (cases []storedCase) {
	t.Helper()
	for _, path := range testenv.Must(filepath.Glob("testdata/*.txtar")) {
		archive := testenv.Must(txtar.ParseFile(path))
		if *update {
			refresh(t, archive)
			write(t, "", path, txtar.Format(archive))
		}
		for files := archive.Files; len(files) > 0; files = files[2:] {
			name := strings.TrimSuffix(files[0].Name, ".s")
			if len(files) < 2 || files[1].Name != name+".gnu" {
				t.Fatalf("%s: %s has no result; run with -update", path, files[0].Name)
			}
			cases = append(cases, storedCase{name, files[0].Data, string(files[1].Data)})
		}
	}
	if len(cases) == 0 {
		t.Fatal("there are no stored cases")
	}
	return cases
}

func refresh(t *testing.T, archive *txtar.Archive) {
	t.Helper()
	var files []txtar.File
	for _, file := range archive.Files {
		if name, isSource := strings.CutSuffix(file.Name, ".s"); isSource {
			files = append(files, file, txtar.File{Name: name + ".gnu"})
			t.Run(name, func(t *testing.T) { files[len(files)-1].Data = []byte(describe(gnuObject(t, file.Data))) })
		}
	}
	archive.Files = files
}

func TestStored(t *testing.T) {
	for _, c := range storedCases(t) {
		t.Run(c.name, func(t *testing.T) {
			same(t, "object", c.gnu, describe(ourObject(t, "t.s", c.source, asm.Options{})))
		})
	}
}

func TestStoredResultsAreGNUs(t *testing.T) {
	for _, c := range storedCases(t) {
		same(t, c.name, describe(gnuObject(t, c.source)), c.gnu)
	}
}
