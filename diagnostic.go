package spukit

import "github.com/spukit/spukit/internal/diag"

// A Diagnostic is an error or a warning. The assembler, the linker and the emulator all report this one
// type, under names of their own. It is an error, it marshals to JSON, and it has these fields:
//
//	Severity Severity
//	ID       string // names the kind of mistake, for scripts; may be empty
//	Place
//	Message  string
//	Notes    []Note
//
// Its method Text(colour bool) returns the message with its source lines, as the commands print it.
type Diagnostic = diag.Diagnostic

// Diagnostics is a slice of the messages of one job, and an error. Its method Err returns nil if all are warnings.
type Diagnostics = diag.List

// A Place is a spot in a file. Fields that are not known are zero:
//
//	File   string
//	Line   int    // from 1
//	Column int    // in bytes, from 1
//	Length int    // bytes to underline
//	Source string // the text of the line
type Place = diag.Place

// A Note adds to a [Diagnostic]: what to try, or another place that has a part in it. It has a [Place] and a Message.
type Note = diag.Note

// Severity says whether a [Diagnostic] ends the job.
type Severity = diag.Severity

// The severities.
const (
	SeverityError   Severity = diag.Error
	SeverityWarning Severity = diag.Warning
)
