package elf

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// An archive is a magic string and then members, each a text header and its
// bytes, padded to an even length. Names that start with "/" are special: "/"
// is the symbol index, "//" holds the names too long for a header, and "/123"
// is the name at offset 123 of those.
const (
	archiveMagic     = "!<arch>\n"
	thinArchiveMagic = "!<thin>\n"
	memberHeaderSize = 60
)

// An Archive is a library of objects, as ar makes it.
type Archive struct {
	Name    string
	Thin    bool // members have no Data; their names are paths from the archive's folder
	Members []Member
	Index   []Definition // nil if the archive has no symbol index
}

// A Member is a file in an archive.
type Member struct {
	Name string
	Data []byte
}

// A Definition says which member defines a symbol.
type Definition struct {
	Symbol string
	Member int // an index into Archive.Members
}

// ReadArchive decodes an archive in GNU's or BSD's format. The members' data are slices of data.
func ReadArchive(name string, data []byte) (*Archive, error) {
	if kind := Identify(data); kind != ArchiveFile {
		return nil, fmt.Errorf("%s: not an archive", name)
	}
	r := archiveReader{
		archive:  &Archive{Name: name, Thin: bytes.HasPrefix(data, []byte(thinArchiveMagic))},
		memberAt: map[int]int{},
	}
	for at := len(archiveMagic); at < len(data); {
		size, err := r.readMember(data[at:], at)
		if err != nil {
			return nil, fmt.Errorf("%s: damaged archive: member at offset %#x: %w", name, at, err)
		}
		at += memberHeaderSize + size + size&1
	}
	if err := r.readIndex(); err != nil {
		return nil, fmt.Errorf("%s: damaged archive: %w", name, err)
	}
	return r.archive, nil
}

type archiveReader struct {
	archive   *Archive
	index     []byte
	longNames string
	memberAt  map[int]int // from a header's offset to its member
}

// readMember returns the number of bytes that follow the member's header.
func (r *archiveReader) readMember(data []byte, at int) (int, error) {
	if len(data) < memberHeaderSize || string(data[58:60]) != "`\n" {
		return 0, errors.New("no header")
	}
	name := strings.TrimRight(string(data[:16]), " ")
	size, err := strconv.Atoi(string(bytes.TrimSpace(data[48:58])))
	if err != nil || size < 0 {
		return 0, fmt.Errorf("%q is not a size", data[48:58])
	}
	if r.archive.Thin && name != "/" && name != "//" {
		size = 0
	}
	if data = data[memberHeaderSize:]; size > len(data) {
		return 0, fmt.Errorf("it claims %d bytes, but only %d follow", size, len(data))
	}
	data = data[:size:size]
	switch name {
	case "/":
		r.index = data
	case "//":
		r.longNames = string(data)
	case "/SYM64/":
	default:
		m, err := r.named(name, data)
		if err != nil {
			return 0, err
		}
		if !strings.HasPrefix(m.Name, "__.SYMDEF") { // BSD's index, in the host's byte order
			r.memberAt[at] = len(r.archive.Members)
			r.archive.Members = append(r.archive.Members, m)
		}
	}
	return size, nil
}

func (r *archiveReader) named(name string, data []byte) (Member, error) {
	if digits, ok := strings.CutPrefix(name, "#1/"); ok { // BSD: the name precedes the data
		n, err := strconv.Atoi(digits)
		if err != nil || n < 0 || n > len(data) {
			return Member{}, fmt.Errorf("%q is not the length of a name", digits)
		}
		return Member{strings.TrimRight(string(data[:n]), "\x00"), data[n:]}, nil
	}
	if digits, ok := strings.CutPrefix(name, "/"); ok {
		n, err := strconv.Atoi(digits)
		if err != nil || n < 0 || n >= len(r.longNames) {
			return Member{}, fmt.Errorf("no long name at offset %q", digits)
		}
		name, _, _ = strings.Cut(r.longNames[n:min(n+maxName, len(r.longNames))], "\n")
	}
	return Member{strings.TrimSuffix(name, "/"), data}, nil
}

// readIndex decodes a count, that many offsets of members, and that many names.
func (r *archiveReader) readIndex() error {
	if len(r.index) < 4 {
		return nil
	}
	count := uint64(word(r.index, 0))
	if 4+5*count > uint64(len(r.index)) {
		return fmt.Errorf("an index of %d bytes claims %d symbols", len(r.index), count)
	}
	names := string(r.index[4+4*count:])
	r.archive.Index = make([]Definition, count)
	for i := range r.archive.Index {
		d := &r.archive.Index[i]
		var named, found bool
		d.Symbol, names, named = strings.Cut(names, "\x00")
		if d.Member, found = r.memberAt[int(word(r.index, 4+4*i))]; !named || !found {
			return fmt.Errorf("entry %d of the index (%q) leads to no member", i, d.Symbol)
		}
	}
	return nil
}
