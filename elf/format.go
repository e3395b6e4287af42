package elf

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
)

// Sizes of ELF32's records.
const (
	fileHeaderSize    = 52
	programHeaderSize = 32
	sectionHeaderSize = 40
	symbolSize        = 16
	relocSize         = 12
)

const (
	machineSPU = elf.Machine(23)
	comdatFlag = 1

	// maxSize bounds a file, and all the sections of one object together.
	maxSize = 256 << 20
)

// A Kind is a kind of input file.
type Kind uint8

// The kinds that [Identify] tells apart.
const (
	UnknownFile Kind = iota // neither ELF nor an archive: perhaps text
	ObjectFile              // for ReadObject
	ImageFile               // for ReadImage
	ArchiveFile             // for ReadArchive
	ForeignFile             // ELF, but for another machine or cut short
)

// Identify tells a file's kind from its first bytes.
func Identify(data []byte) Kind {
	switch {
	case bytes.HasPrefix(data, []byte(archiveMagic)), bytes.HasPrefix(data, []byte(thinArchiveMagic)):
		return ArchiveFile
	case !bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		return UnknownFile
	case len(data) < fileHeaderSize || elf.Class(data[elf.EI_CLASS]) != elf.ELFCLASS32 ||
		elf.Data(data[elf.EI_DATA]) != elf.ELFDATA2MSB || elf.Machine(half(data, 18)) != machineSPU:
		return ForeignFile
	case elf.Type(half(data, 16)) == elf.ET_REL:
		return ObjectFile
	default:
		return ImageFile
	}
}

func half(data []byte, at int) uint16 { return binary.BigEndian.Uint16(data[at:]) }
func word(data []byte, at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }

func appendWords(data []byte, words ...uint32) []byte {
	for _, w := range words {
		data = binary.BigEndian.AppendUint32(data, w)
	}
	return data
}
