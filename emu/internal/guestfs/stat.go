package guestfs

import (
	"hash/crc32"
	"io/fs"
	"path"
	"time"
)

// The kinds of file in Stat.Mode and DirEntry.Type.
const (
	TypeMask    = 0o170000
	TypePipe    = 0o010000
	TypeFolder  = 0o040000
	TypeRegular = 0o100000
	TypeLink    = 0o120000
)

// What every guest is, and what every file has.
const (
	ProcessID = 1000
	UserID    = 1000 // also the group; the guest owns every file
	BlockSize = 4096
)

// Times are a file's times of last access and change, in seconds since 1970.
type Times struct{ Accessed, Modified int64 }

// Stat describes a file without anything that differs between runs or hosts.
// The standard streams always look like pipes.
type Stat struct {
	Inode uint32 // a checksum of the path, never 0
	Mode  uint32 // kind and permissions
	Size  int64
	Times // 0 until the guest sets them
}

// Blocks returns the size in units of 512 bytes.
func (s Stat) Blocks() int64 { return (s.Size + BlockSize - 1) / BlockSize * (BlockSize / 512) }

// Stat describes a file, following symbolic links.
func (f *FS) Stat(name string) (Stat, Errno) { return f.statWith(f.root.Stat, name) }

// Lstat describes a file or a symbolic link itself.
func (f *FS) Lstat(name string) (Stat, Errno) { return f.statWith(f.root.Lstat, name) }

func (f *FS) statWith(stat func(string) (fs.FileInfo, error), name string) (Stat, Errno) {
	local, errno := f.local(name)
	if errno != 0 {
		return Stat{}, errno
	}
	info, err := stat(local)
	if err != nil {
		return Stat{}, pathErrno(err)
	}
	return f.describe(f.absolute(name), info), 0
}

// Fstat describes an open file.
func (f *FS) Fstat(fd int) (Stat, Errno) {
	open := f.lookup(fd)
	switch {
	case open == nil:
		return Stat{}, EBADF
	case open.folder:
		return f.Stat(open.path)
	case open.isStream():
		return Stat{Inode: 1, Mode: TypePipe | 0o600}, 0
	}
	info, err := open.data.Stat()
	if err != nil {
		return Stat{}, ioErrno(err)
	}
	return f.describe(open.path, info), 0
}

func (f *FS) describe(absolute string, info fs.FileInfo) Stat {
	stat := Stat{Inode: inode(absolute), Mode: kind(info.Mode()) | uint32(info.Mode().Perm()), Size: info.Size(), Times: f.times[absolute]}
	if info.IsDir() {
		stat.Size = BlockSize
	}
	return stat
}

func inode(absolute string) uint32 { return max(crc32.ChecksumIEEE([]byte(absolute)), 2) }

func kind(mode fs.FileMode) uint32 {
	switch {
	case mode.IsDir():
		return TypeFolder
	case mode.IsRegular():
		return TypeRegular
	case mode&fs.ModeSymlink != 0:
		return TypeLink
	}
	return TypePipe
}

// Access checks the bits of mode (read 4, write 2, execute 1) against the owner's permissions.
func (f *FS) Access(name string, mode uint32) Errno {
	if mode > 7 {
		return EINVAL
	}
	stat, errno := f.Stat(name)
	if errno == 0 && mode&^(stat.Mode>>6) != 0 {
		return EACCES
	}
	return errno
}

// SetTimes is utime.
func (f *FS) SetTimes(name string, times Times) Errno {
	errno := f.onPath(name, func(local string) error {
		return f.root.Chtimes(local, time.Unix(times.Accessed, 0), time.Unix(times.Modified, 0))
	})
	if errno == 0 {
		f.times[f.absolute(name)] = times
	}
	return errno
}

// DirEntry is one name in a folder.
type DirEntry struct {
	Name  string // empty at the end of the folder
	Inode uint32
	Type  uint32 // d_type is Type >> 12
}

// ReadDir returns the entry at an open folder's offset and advances it.
// Entries come sorted by name, after "." and "..".
func (f *FS) ReadDir(fd int) (DirEntry, Errno) {
	open := f.lookup(fd)
	if open == nil {
		return DirEntry{}, EBADF
	}
	if !open.folder {
		return DirEntry{}, ENOTDIR
	}
	if open.offset == 0 || open.entries == nil {
		if errno := f.list(open); errno != 0 {
			return DirEntry{}, errno
		}
	}
	if open.offset >= int64(len(open.entries)) {
		return DirEntry{}, 0
	}
	open.offset++
	return open.entries[open.offset-1], 0
}

func (f *FS) list(folder *file) Errno {
	return f.onPath(folder.path, func(local string) error {
		found, err := fs.ReadDir(f.root.FS(), local)
		folder.entries = nil
		add := func(name string, mode fs.FileMode) {
			folder.entries = append(folder.entries, DirEntry{name, inode(path.Join(folder.path, name)), kind(mode)})
		}
		add(".", fs.ModeDir)
		add("..", fs.ModeDir)
		for _, entry := range found {
			add(entry.Name(), entry.Type())
		}
		return err
	})
}
