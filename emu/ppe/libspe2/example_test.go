package libspe2_test

import (
	"fmt"
	"io/fs"
	"log"

	"github.com/spukit/spukit/emu/ppe/libspe2"
)

// To put the files on disk, as ppu-embedspu --write-libspe2 does, give them to os.CopyFS.
func ExampleFiles() {
	names, err := fs.Glob(libspe2.Files(), "libspe2.*")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(names)
	// Output: [libspe2.c libspe2.h]
}
