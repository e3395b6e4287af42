package spukit

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/textfile"
)

// A File is an input of [Build]: assembly source, an object, an archive, a linker script or an executable.
type File struct {
	Name string
	Data []byte
}

// ReadFiles reads files from disk. The path "-" is standard input.
func ReadFiles(paths ...string) ([]File, error) {
	files := make([]File, len(paths))
	for i, path := range paths {
		var err error
		if path == "-" {
			files[i].Name = "<stdin>"
			files[i].Data, err = textfile.Read(files[i].Name, os.Stdin)
		} else {
			files[i].Name = path
			files[i].Data, err = textfile.ReadFile(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (f File) isLinkerScript() bool {
	return slices.Contains([]string{".ld", ".lds", ".lnk", ".x", ".script"}, strings.ToLower(filepath.Ext(f.Name)))
}

// AttachSources gives an executable the text of the files that its line table names, where they can be found,
// so that messages and views can quote it. [Build] does that for its own result.
func AttachSources(image *elf.Image) {
	tried := map[string]bool{}
	for _, line := range image.Lines() {
		if !tried[line.File] {
			tried[line.File] = true
			if text, ok := findSource(line); ok {
				image.AttachSource(line.File, text)
			}
		}
	}
}

func findSource(line elf.Line) ([]byte, bool) {
	if name, ok := strings.CutPrefix(line.File, runtimeFolder); ok {
		if text, err := fs.ReadFile(Library(), name); err == nil {
			return text, true
		}
	}
	for _, path := range []string{filepath.Join(line.Dir, line.File), line.File} {
		if text, ok := textfile.FindSource(path); ok {
			return text, true
		}
	}
	return nil, false
}
