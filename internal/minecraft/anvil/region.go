package anvil

import (
	"context"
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
	// maxRegionPads bounds the memory that a world can make the index take.
	maxRegionPads = 16 * maxChunkPads
)

var errCutShort = errors.New("the file ends too soon")

// regionFile is one r.X.Z.mca.
type regionFile struct {
	dimension
	path string
	x, z int
}

// regionReader keeps its buffers from one region to the next.
type regionReader struct {
	// header holds where each chunk is, then when each was saved.
	header [2 * sectorSize]byte
	packed []byte
	unpacker
}

// read brings old up to date; fresh is false if the file has not changed.
// Along with an error it still gives a region, in which whatever could not be
// read is as in old.
func (r *regionReader) read(ctx context.Context, source regionFile, old Region) (region Region, fresh bool, err error) {
	region = Region{Path: source.path, Folder: source.folder, World: source.world, ScriptWorld: source.scriptWorld, Pads: old.Pads}
	file, size, err := r.open(source.path, &region.Stamp)
	if err != nil {
		if errors.Is(err, io.EOF) && len(old.Pads) == 0 {
			return region, false, nil // Servers leave empty files behind.
		}
		return region, false, fmt.Errorf("it cannot be read: %w", plainError(err))
	}
	defer file.Close()
	if region.Stamp == old.Stamp {
		return region, false, nil
	}

	region.Pads = nil
	damaged := 0
	for slot := 0; slot < regionSide*regionSide && ctx.Err() == nil; slot++ {
		location := binary.BigEndian.Uint32(r.header[slot*4:])
		if location == 0 {
			continue
		}
		x, z := source.x*regionSide+slot%regionSide, source.z*regionSide+slot/regionSide
		pads, chunkErr := r.readChunk(file, size, int64(location>>8)*sectorSize, x, z)
		if len(region.Pads)+len(pads) > maxRegionPads {
			chunkErr = fmt.Errorf("the region has over %d pads", maxRegionPads)
		}
		if chunkErr != nil {
			if damaged++; damaged == 1 {
				err = fmt.Errorf("the chunk at x %d, z %d was skipped: %w", x*16, z*16, plainError(chunkErr))
			}
			pads = slices.DeleteFunc(slices.Clone(old.Pads), func(p Pad) bool { return p.At[0]>>4 != x || p.At[2]>>4 != z })
			region.Stamp = "" // so that the next scan tries again
		}
		region.Pads = append(region.Pads, pads...)
	}
	if damaged > 1 {
		err = fmt.Errorf("%w (and %d more)", err, damaged-1)
	}
	return region, true, err
}

// open reads the header and sets the stamp. The header is part of the stamp,
// because Windows may not update the time of a file that a server keeps open.
func (r *regionReader) open(path string, stamp *string) (*os.File, int64, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return nil, 0, err
	}
	if _, err := io.ReadFull(file, r.header[:]); err != nil {
		file.Close()
		return nil, 0, err
	}
	*stamp = fmt.Sprintf("%d-%d-%08x", info.Size(), info.ModTime().UnixNano(), crc32.ChecksumIEEE(r.header[:]))
	return file, info.Size(), nil
}

func (r *regionReader) readChunk(file *os.File, size, offset int64, x, z int) ([]Pad, error) {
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
	data, err := r.unpack(packing&^packedOutside, r.packed)
	if err != nil {
		return nil, err
	}
	return chunkPads(data, x, z)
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
