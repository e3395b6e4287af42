package command

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// WriteFile is WriteOutput for bytes that are ready.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	return WriteOutput(path, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteOutput makes the file at path hold all that write produces, or leaves it as it was.
// The path "-" is standard output. A device or pipe is written in place.
func WriteOutput(path string, mode fs.FileMode, write func(io.Writer) error) error {
	switch path { // a stream may lead to a file, which must not be replaced
	case "-", "/dev/stdout":
		return writeBuffered(os.Stdout, write)
	case "/dev/stderr":
		return writeBuffered(os.Stderr, write)
	}
	var err error
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		err = writeNamed(path, os.O_WRONLY, mode, write)
	} else {
		err = replace(path, mode, write)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err) // not the temporary name
	}
	return err
}

func replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Ctrl-C fails the next write, so that the temporary file can be removed.
	interrupted := make(chan os.Signal, 1)
	signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupted)

	temporary := filepath.Join(filepath.Dir(path), ".spukit-"+rand.Text())
	err := writeNamed(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, func(w io.Writer) error {
		return write(interruptible{w, interrupted})
	})
	if len(interrupted) > 0 {
		err = errInterrupted
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // it may never have been made
	}
	return err
}

type interruptible struct {
	io.Writer
	interrupted chan os.Signal
}

func (w interruptible) Write(p []byte) (int, error) {
	if len(w.interrupted) > 0 {
		return 0, errInterrupted
	}
	return w.Writer.Write(p)
}

func writeNamed(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	return errors.Join(writeBuffered(file, write), file.Close())
}

func writeBuffered(w io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(w)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
