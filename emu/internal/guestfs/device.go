package guestfs

import "io"

// OpenDevice opens a made-up device, such as /dev/zero. It reads from a source and drops what is written.
func (f *FS) OpenDevice(source io.Reader) (int, Errno) {
	return f.openStorage(&device{source: source, tempFile: tempFile{total: &f.tempBytes}})
}

// A device describes itself as an empty file.
type device struct {
	tempFile
	source io.Reader
}

func (d *device) ReadAt(p []byte, _ int64) (int, error)  { return d.source.Read(p) }
func (d *device) WriteAt(p []byte, _ int64) (int, error) { return len(p), nil }
