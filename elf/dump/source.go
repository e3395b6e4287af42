package dump

import (
	"path/filepath"
	"strings"

	"github.com/spukit/spukit/elf"
)

// A sourcePrinter puts source lines (-S) and their places (-l) before the code that came from them.
type sourcePrinter struct {
	*printer
	lines    elf.Lines
	files    map[string]*sourceFile
	function string // the last that was named
	path     string
	line     int
}

type sourceFile struct {
	lines          []string
	last, furthest int // of the lines printed
}

func newSourcePrinter(p *printer) *sourcePrinter {
	s := &sourcePrinter{printer: p, files: map[string]*sourceFile{}}
	if p.image != nil {
		s.lines = p.image.Lines()
	} else {
		s.lines = p.Lines()
	}
	return s
}

func (s *sourcePrinter) print(section int, addr uint32, symbol *elf.Symbol) {
	if s.options.LineNumbers && symbol != nil && symbol.Type != elf.DataSymbol && symbol.Name != s.function {
		s.printf("%s():\n", printable(symbol.Name))
		s.function, s.line = symbol.Name, 0
	}
	line, found := s.lines.Find(section, addr)
	if !found || line.Line < 1 {
		return
	}
	path := line.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(line.Dir, path)
	}
	if s.options.LineNumbers && (path != s.path || line.Line != s.line) {
		s.printf("%s:%d\n", printable(path), line.Line)
	}
	s.path, s.line = path, line.Line
	if s.options.Source != nil {
		s.printText(s.file(path), line.Line)
	}
}

func (s *sourcePrinter) file(path string) *sourceFile {
	if s.files[path] == nil {
		s.files[path] = &sourceFile{}
		for line := range strings.Lines(string(s.options.Source(path))) {
			s.files[path].lines = append(s.files[path].lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return s.files[path]
}

// printText prints a line after a few of those before it that have not been shown.
func (s *sourcePrinter) printText(f *sourceFile, line int) {
	const context = 5
	if line == f.last {
		return
	}
	for n := min(max(line-context, f.furthest+1), line); n <= min(line, len(f.lines)); n++ {
		s.printf("%s\n", f.lines[n-1])
	}
	f.last, f.furthest = line, max(f.furthest, line)
}
