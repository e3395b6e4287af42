package link

import (
	"fmt"

	"github.com/spukit/spukit/elf"
	"github.com/spukit/spukit/internal/diag"
)

// maxMessages bounds the errors of a link, and separately its warnings.
const maxMessages = 100

func (l *linker) report(d diag.Diagnostic) {
	count := len(l.messages) - min(l.errors, maxMessages+1)
	if d.Severity == diag.Error {
		count = l.errors
		l.errors++
	}
	if count == maxMessages {
		d = diag.Diagnostic{Severity: d.Severity, Message: fmt.Sprintf("more than %d %vs; the rest are left out", maxMessages, d.Severity)}
	}
	if count <= maxMessages {
		l.messages = append(l.messages, d)
	}
}

func (l *linker) errorf(at diag.Place, format string, args ...any) {
	l.report(diag.Diagnostic{Place: at, Message: fmt.Sprintf(format, args...)})
}

func (l *linker) warnf(at diag.Place, format string, args ...any) {
	l.report(diag.Diagnostic{Severity: diag.Warning, Place: at, Message: fmt.Sprintf(format, args...)})
}

// failed reports err, if there is one. Such errors name their file themselves.
func (l *linker) failed(err error) bool {
	if err != nil {
		l.errorf(diag.Place{}, "%v", err)
	}
	return err != nil
}

// placeAt returns the source line of a byte if the object has a line table, or
// else the object, section and offset.
func (s *section) placeAt(offset uint32) diag.Place {
	f := s.file
	if f.lines == nil {
		f.lines = append(elf.Lines{}, f.Lines()...)
	}
	if line, ok := f.lines.Find(s.index, offset); ok {
		return diag.Place{File: line.File, Line: line.Line}
	}
	return diag.Place{File: fmt.Sprintf("%s:(%s+%#x)", f.Name, s.Name, offset)}
}

// placeOf returns where one of the file's symbols is defined.
func (f *file) placeOf(s *elf.Symbol) diag.Place {
	if s.Section < 0 {
		return diag.Place{File: f.Name}
	}
	return f.sections[s.Section].placeAt(s.Value)
}

func (s *section) String() string { return s.file.Name + "(" + s.Name + ")" }
