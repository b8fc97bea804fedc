// Package anvil reads a Minecraft server's worlds, in every format from 1.8 on.
// It only ever reads, so the server may be running.
package anvil

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	"tasidecar/internal/minecraft/nbt"
)

const (
	sectorSize = 4096
	// regionSide is the number of chunks along each side of a region.
	regionSide = 32
)

var (
	errCutShort = errors.New("the file ends too soon")
	// ErrEmpty is for a region file of no bytes, which servers leave behind.
	ErrEmpty = fmt.Errorf("%w", errCutShort)
)

// RegionFile is one r.X.Z.mca.
type RegionFile struct {
	Dimension
	Path string
	x, z int
}

// Reader reads one region file at a time, and keeps its buffers for the next.
type Reader struct {
	region RegionFile
	file   *os.File
	size   int64
	// header holds where each chunk is, then when each was saved.
	header [2 * sectorSize]byte
	packed []byte
	unpacker
}

// Open gives a stamp that changes when the file does. The header is part of it,
// because Windows may not update the time of a file that a server keeps open.
func (r *Reader) Open(region RegionFile) (stamp string, err error) {
	file, info, err := openRegular(region.Path)
	if err != nil {
		return "", plainError(err)
	}
	if _, err := io.ReadFull(file, r.header[:]); err != nil {
		file.Close()
		if errors.Is(err, io.EOF) {
			return "", ErrEmpty
		}
		return "", plainError(err)
	}
	r.region, r.file, r.size = region, file, info.Size()
	return fmt.Sprintf("%d-%d-%08x", info.Size(), info.ModTime().UnixNano(), crc32.ChecksumIEEE(r.header[:])), nil
}

// Close must follow an Open that succeeds.
func (r *Reader) Close() error { return r.file.Close() }

// Chunks yields the chunks that the open file has.
func (r *Reader) Chunks(yield func(x, z int) bool) {
	for slot := range regionSide * regionSide {
		x, z := r.region.x*regionSide+slot%regionSide, r.region.z*regionSide+slot/regionSide
		if r.location(x, z) != 0 && !yield(x, z) {
			return
		}
	}
}

// location holds a chunk's first sector, and in its last byte the number of them.
func (r *Reader) location(x, z int) uint32 {
	return binary.BigEndian.Uint32(r.header[4*(z&(regionSide-1)*regionSide+x&(regionSide-1)):])
}

// CommandBlocks lists those in one of the open file's Chunks.
func (r *Reader) CommandBlocks(x, z int) ([]CommandBlock, error) {
	data, err := r.readChunk(x, z)
	if err != nil {
		return nil, plainError(err)
	}
	return commandBlocks(data, x, z)
}

func (r *Reader) readChunk(x, z int) ([]byte, error) {
	file, size, offset := r.file, r.size, int64(r.location(x, z)>>8)*sectorSize
	var prefix [5]byte // the length, which counts the next byte, and the packing
	if _, err := file.ReadAt(prefix[:], offset); err != nil {
		return nil, err
	}
	length, packing := int64(binary.BigEndian.Uint32(prefix[:]))-1, prefix[4]
	offset += int64(len(prefix))
	if packing&packedOutside != 0 {
		outside, info, err := openRegular(filepath.Join(filepath.Dir(file.Name()), fmt.Sprintf("c.%d.%d.mcc", x, z)))
		if err != nil {
			return nil, fmt.Errorf("its .mcc file cannot be read: %w", plainError(err))
		}
		defer outside.Close()
		file, size, offset, length = outside, info.Size(), 0, info.Size()
	}
	switch {
	case length <= 0:
		return nil, nbt.ErrMalformed
	case offset+length > size:
		return nil, errCutShort
	case length > maxChunk:
		return nil, errTooLarge
	}
	// Some map editors leave the packing byte out of the length. The game reads
	// their chunks, since all that it misses is the end of the checksum.
	length = min(length+1, size-offset)
	r.packed = slices.Grow(r.packed[:0], int(length))[:length]
	if _, err := file.ReadAt(r.packed, offset); err != nil {
		return nil, err
	}
	return r.unpack(packing&^packedOutside, r.packed)
}

// openRegular opens a file for reading. It refuses a pipe, which would block.
func openRegular(path string) (*os.File, os.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errors.New("it is not a file")
	}
	file, err := os.Open(path)
	return file, info, err
}

// plainError words an error for a warning that already names the file.
func plainError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
