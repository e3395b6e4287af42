package hostcall

import (
	"fmt"
	"strings"

	"github.com/spukit/spukit/emu/internal/guestfs"
)

const maxName = 255

// opendir returns a 64-bit handle: the folder's descriptor plus one, since 0 means failure.
func (c *call) opendir() result {
	fd, errno := c.files.Open(c.text(0), guestfs.Directory, 0)
	if errno != 0 {
		return null(errno)
	}
	return result{value: uint64(fd) + 1}
}

// folder returns the descriptor behind the handle in the first argument.
func (c *call) folder() int { return int(min(c.double(0), guestfs.MaxFiles+1)) - 1 }

func (c *call) readdir() result {
	entry, errno := c.files.ReadDir(c.folder())
	if entry.Name == "" {
		return null(errno)
	}
	dirent := append(integerBytes(uint64(entry.Inode), 4), entry.Name[:min(len(entry.Name), maxName)]...)
	return c.returnText(c.word(1), dirent)
}

func (c *call) getcwd() result {
	name := c.files.Getcwd()
	if c.word(1) <= uint32(len(name)) {
		return null(guestfs.ERANGE)
	}
	return c.returnText(c.word(0), []byte(name))
}

func (c *call) readlink() result {
	target, errno := c.files.Readlink(c.text(0))
	if errno != 0 {
		return status(errno)
	}
	target = target[:min(uint32(len(target)), c.word(2))]
	return number(len(target), c.ls.put(c.word(1), []byte(target)))
}

// fillTemplate replaces the XXXXXX that ends the first argument by a count, not
// by random letters, so that runs agree. It goes on while try returns EEXIST.
func (c *call) fillTemplate(try func(name string) guestfs.Errno) guestfs.Errno {
	stem, found := strings.CutSuffix(c.text(0), "XXXXXX")
	if !found {
		return guestfs.EINVAL
	}
	const names = 1 << 24
	errno := guestfs.EEXIST
	for i := 0; i < names && errno == guestfs.EEXIST; i++ {
		c.tempNames++
		name := fmt.Sprintf("%s%06x", stem, c.tempNames%names)
		if errno = try(name); errno == 0 {
			return c.ls.put(c.word(0), []byte(name))
		}
	}
	return errno
}

func (c *call) mkstemp() result {
	var fd int
	errno := c.fillTemplate(func(name string) (errno guestfs.Errno) {
		fd, errno = c.files.Open(name, guestfs.ReadWrite|guestfs.Create|guestfs.Exclusive, 0o600)
		return errno
	})
	return number(fd, errno)
}

func (c *call) mktemp() result {
	errno := c.fillTemplate(func(name string) guestfs.Errno {
		switch _, errno := c.files.Lstat(name); errno {
		case 0:
			return guestfs.EEXIST
		case guestfs.ENOENT:
			return 0
		default:
			return errno
		}
	})
	if errno != 0 {
		c.ls.putText(c.word(0), nil)
	}
	return returned(c.word(0), errno)
}
