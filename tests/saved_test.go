package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// checkSavedFiles gives one run a source with expectations, an included file, a linker script, a
// debugger script and a list of arguments, all as some editor saves them, in a folder with an awkward name.
func checkSavedFiles(t *testing.T, commands string) {
	const folder = "mes données"
	files := map[string]string{
		"k.s":       "# Größe\n# RUN: k.ld --call f\n# EXPECT: $3:u32:1 = 4103\n.include \"k.inc\"\n.global f\nf: ila $3, base + SEVEN\nbi $lr\n",
		"k.inc":     "# façade\n.set SEVEN, 7\n",
		"k.ld":      "/* crème */\nbase = 0x1000;\n",
		"commands":  "# naïve\nstep\nprint $3:u32:1\n",
		"arguments": "-e f\n-o linked\n",
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	plain := func(change func(string) string) func(string) (string, error) {
		return func(text string) (string, error) { return change(text), nil }
	}
	for name, save := range map[string]func(string) (string, error){
		"CRLF":             plain(crlf),
		"CR":               plain(strings.NewReplacer("\n", "\r").Replace),
		"byte-order mark":  plain(func(text string) string { return "\ufeff" + text }),
		"no final newline": plain(strings.TrimSpace),
		"trailing spaces":  plain(strings.NewReplacer("\n", " \t\n").Replace),
		"Latin-1":          charmap.ISO8859_1.NewEncoder().String,
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16LE, CRLF": func(text string) (string, error) {
			return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, in := newWorkplace(t, commands), func(name string) string { return filepath.Join(folder, name) }
			for name, text := range files {
				saved, err := save(text)
				if err != nil {
					t.Fatal(err)
				}
				w.write(in(name), []byte(saved))
			}
			w.expect(`\Aok .*\n1 passed, 0 failed\n\z`, "spu-run", "--test", in("k.s"))
			w.expect(`\A\z`, "spu-as", "-g", in("k.s"), "-o", "k.o")
			w.expect(`\A\z`, "spu-ld", "k.o", in("k.ld"), "@"+in("arguments"))
			w.expect(`(?s)\| bi \$lr\s*\n\(spu\) print [^\n]*\n\$3 = 4103\n\z`, "spu-run", "linked", "--call", "f", "--debug-script", in("commands"))
			w.expect(`bi \$lr\s*\z`, "spu-timing", in("k.s"))
			w.expect(`(?m)^\s*bi\s+\$lr`, "spu-sched", "-q", in("k.s"))
			w.expect(`\A\z`, "ppu-embedspu", "kernel", "linked", in("embedded.o"))
			w.expect(`bi \$lr`, "spu-objdump", "-S", "k.o")
		})
	}
}
