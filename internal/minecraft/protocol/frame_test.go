package protocol

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"errors"
	"io"
	"testing"
)

func TestVarIntBytes(t *testing.T) {
	for value, text := range map[int32]string{0: "00", 127: "7f", 128: "8001", 25565: "ddc701", 1<<31 - 1: "ffffffff07", -1: "ffffffff0f"} {
		encoded := AppendVarInt(nil, value)
		if r := NewReader(encoded); hex.EncodeToString(encoded) != text || r.VarInt() != value || r.Len() != 0 {
			t.Errorf("%d is %x, want %s", value, encoded, text)
		}
	}
}

func TestReaderTrustsNoLength(t *testing.T) {
	for _, text := range []string{"", "80", "8080808080800101", "ffffffff0f", "ffffffff07", "0261"} {
		body, _ := hex.DecodeString(text)
		if r := NewReader(body); len(r.Bytes()) != 0 || r.Int64() != 0 || !errors.Is(r.Err(), ErrMalformed) {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestFrameBytes(t *testing.T) {
	for _, c := range []struct {
		frame     string
		threshold int
		payload   string
		err       error
	}{
		{"03616263", -1, "abc", nil},
		{"0400616263", 256, "abc", nil},
		{"0c03789c4b4c4a0600024d0127", 0, "abc", nil}, // deflated by C zlib
		{"0c04789c4b4c4a0600024d0127", 0, "", ErrMalformed},
		{"0c7f789c4b4c4a0600024d0127", 0, "", ErrTooLarge},
		{"07ffffffff0f789c", 0, "", ErrTooLarge},
		{"7f", -1, "", ErrTooLarge},
		{"80808001", -1, "", ErrTooLarge},
		{"0361", -1, "", io.ErrUnexpectedEOF},
	} {
		frame, _ := hex.DecodeString(c.frame)
		if got, err := ReadPayload(bytes.NewReader(frame), c.threshold, 100); string(got) != c.payload || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v", c.frame, got, err)
		}
	}
}

func TestCompressionStartsAtTheThreshold(t *testing.T) {
	if got := AppendFrame(nil, []byte("abc"), 4); string(got) != "\x04\x00abc" {
		t.Errorf("below it: %x", got)
	}
	frame := AppendFrame(nil, []byte("abcd"), 4)
	z, err := zlib.NewReader(bytes.NewReader(frame[2:]))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(z); frame[1] != 4 || string(got) != "abcd" || err != nil {
		t.Errorf("at it: %x (%v)", frame, err)
	}
}

func TestAnIDBehindEmptyBlocksIsFound(t *testing.T) {
	content := bytes.NewBuffer([]byte{3})
	z := zlib.NewWriter(content)
	for content.Len() <= 2*peekSize {
		_ = z.Flush()
	}
	_, _ = z.Write([]byte{0x21, 1, 2})
	_ = z.Close()
	frame, _ := NextFrame(AppendBytes(nil, content.Bytes()))
	if id, _, err := frame.Head(0, new(HeadSpace)); id != 0x21 || err != nil {
		t.Errorf("got %#x, %v", id, err)
	}
}

func FuzzFrame(f *testing.F) {
	for _, threshold := range []int{-1, 0, 64} {
		f.Add(AppendFrame(nil, bytes.Repeat([]byte("\x21stone"), 30), threshold), threshold)
		for _, stream := range []string{"", "\x00\x00\x21", "\x01\x00\x21", "\x02\x00\x21", "\x03\x00\x21", "\x03\x00\xa1\x01", "\x03\x05\x21\x01"} {
			f.Add([]byte(stream), threshold)
		}
	}
	f.Fuzz(func(t *testing.T, stream []byte, threshold int) {
		if again, err := ReadPayload(bytes.NewReader(AppendFrame(nil, stream, threshold)), threshold, MaxFrame); err != nil || !bytes.Equal(again, stream) {
			t.Fatalf("%x came back as %x (%v)", stream, again, err)
		}
		frame, err := NextFrame(stream)
		if err != nil {
			return
		}
		peeked, head, peekErr := frame.Head(threshold, new(HeadSpace))
		if size, id, small := SmallFrame(stream, threshold); size > 0 &&
			(!frame.Whole() || size != frame.Size || peekErr != nil || id != peeked || !bytes.Equal(small, head)) {
			t.Fatalf("%x is not a small frame of %d bytes with the id %d and the head %x", stream, size, id, small)
		}
		payload, err := ReadPayload(bytes.NewReader(stream), threshold, 1<<16)
		if id, _ := SplitPayload(payload); err == nil && id >= 0 && (peekErr != nil || peeked != id) {
			t.Fatalf("peeked %d (%v), but the id is %d", peeked, peekErr, id)
		}
	})
}
