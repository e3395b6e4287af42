// Package textfile reads users' files, within the size limit, and turns their bytes into text.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the limit on one input file.
const MaxSize = 256 << 20

// ErrTooLarge is the cause of the error for a file over MaxSize.
var ErrTooLarge = errors.New("larger than the limit of 256 MiB for one input file")

// ReadFile returns the bytes of a file of any kind.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxSize {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	return read(path, file, info.Size())
}

// Read returns the bytes of a stream, which errors call name.
func Read(name string, r io.Reader) ([]byte, error) { return read(name, r, 0) }

func read(name string, r io.Reader, expected int64) ([]byte, error) {
	var data []byte
	var err error
	r = io.LimitReader(r, MaxSize+1)
	if expected > 0 {
		buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
		_, err = buffer.ReadFrom(r)
		data = buffer.Bytes()
	} else {
		data, err = io.ReadAll(r)
	}
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s: %w", name, ErrTooLarge)
	}
	return data, err
}

// Decode obeys and drops a byte-order mark: UTF-16 becomes UTF-8. Bytes without a mark stay as they are,
// except that in a file with no LF each CR becomes one.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if bytes.IndexByte(text, '\n') < 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, err
}

// ReadText is ReadFile and then Decode.
func ReadText(path string) ([]byte, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}

// FindSource returns the text of a file that a line table names, if it is there. The name
// comes from an executable, and reading a pipe or a device could hang, so only an ordinary file will do.
func FindSource(path string) (text []byte, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	text, err := ReadText(path)
	return text, err == nil
}

// From returns where a path leads that starts from a folder. The folder "" is the current one.
func From(folder, path string) string {
	if folder == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
