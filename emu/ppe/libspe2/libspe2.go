// Package libspe2 holds the C side of this project's libspe2: the headers that a
// host program includes, and the source that it is compiled with. The library
// passes each call to the emulator, so a program linked with it runs only there.
package libspe2

import (
	"embed"
	"io/fs"
)

//go:embed c
var files embed.FS

// Files returns the headers and the source, all in one folder.
func Files() fs.FS {
	folder, _ := fs.Sub(files, "c") // the name is valid
	return folder
}
