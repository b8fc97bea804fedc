package cfb8

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/Tnze/go-mc/net/CFB8"
	"pgregory.net/rapid"

	"tasidecar/internal/sim/property"
)

func eachWay(t *testing.T, test func(*testing.T)) {
	t.Run("this processor", test)
	defer func(assembly, vaes bool) { hasAssembly, hasVAES = assembly, vaes }(hasAssembly, hasVAES)
	hasVAES = false
	t.Run("without VAES", test)
	hasAssembly = false
	t.Run("portable", test)
}

// The example in NIST SP 800-38A, F.3.7 and F.3.8.
func TestNISTVector(t *testing.T) {
	key, _ := hex.DecodeString("2b7e151628aed2a6abf7158809cf4f3c")
	iv, _ := hex.DecodeString("000102030405060708090a0b0c0d0e0f")
	plain, _ := hex.DecodeString("6bc1bee22e409f96e93d7e117393172aae2d")
	encrypted, _ := hex.DecodeString("3b79424c9c0dd436bace9e0ed4586a4f32b9")
	eachWay(t, func(t *testing.T) {
		e, d := New([16]byte(key), [16]byte(iv))
		got := make([]byte, len(plain))
		if e.XORKeyStream(got, plain); !bytes.Equal(got, encrypted) {
			t.Errorf("encrypted to %x", got)
		}
		if d.XORKeyStream(got, encrypted); !bytes.Equal(got, plain) {
			t.Errorf("decrypted to %x", got)
		}
	})
}

// compareWithGoMC deals messages of the given lengths to the streams, a batch at a time.
func compareWithGoMC(seed uint64, streams int, lengths []int) error {
	random := rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)})
	encrypters, decrypters, references := make([]*Encrypter, streams), make([]*Decrypter, streams), make([]cipher.Stream, streams)
	for i := range streams {
		var key, iv [16]byte
		_, _ = random.Read(key[:])
		_, _ = random.Read(iv[:])
		block, _ := aes.NewCipher(key[:])
		references[i] = CFB8.NewCFB8Encrypt(block, iv[:])
		encrypters[i], decrypters[i] = New(key, iv)
	}
	const margin = 16 // on each side of a message, where nothing may be written
	for batch := range slices.Chunk(lengths, streams) {
		var jobs []Job
		var padded, plain [][]byte
		for i, n := range batch {
			b := make([]byte, n+2*margin)
			_, _ = random.Read(b)
			jobs, padded, plain = append(jobs, Job{encrypters[i], b[margin : margin+n]}), append(padded, b), append(plain, slices.Clone(b))
		}
		EncryptAll(jobs)
		for i, job := range jobs {
			want := slices.Clone(plain[i])
			message := want[margin : len(want)-margin]
			if references[i].XORKeyStream(message, message); !bytes.Equal(padded[i], want) {
				return fmt.Errorf("stream %d of the batch %v is encrypted wrongly", i, batch)
			}
			if decrypters[i].XORKeyStream(job.Data, job.Data); !bytes.Equal(padded[i], plain[i]) {
				return fmt.Errorf("stream %d of the batch %v is decrypted wrongly", i, batch)
			}
		}
	}
	return nil
}

func TestAnyBatchesMatchGoMC(t *testing.T) {
	length := rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(0, 1000), rapid.IntRange(0, 100), rapid.IntRange(longestCall-9, longestCall+9))
	eachWay(t, func(t *testing.T) {
		property.Check(t, func(t *rapid.T) {
			seed, streams := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 3*mostLanes).Draw(t, "streams")
			if err := compareWithGoMC(seed, streams, rapid.SliceOfN(length, 1, 40).Draw(t, "lengths")); err != nil {
				t.Fatal(err)
			}
		})
	})
}

func FuzzBatches(f *testing.F) {
	f.Add(uint64(1), uint8(4), []byte{0, 1, 7, 8, 9, 15, 16, 17, 33, 255})
	f.Add(uint64(1), uint8(9), []byte{16, 17, 31, 32, 33, 48, 100, 255, 15, 64})
	f.Fuzz(func(t *testing.T, seed uint64, streams uint8, sizes []byte) {
		var lengths []int
		for _, size := range sizes {
			lengths = append(lengths, int(size))
		}
		if err := compareWithGoMC(seed, 1+int(streams%16), lengths); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkCiphers(b *testing.B) {
	const size = 4 << 10
	var key [16]byte
	block, _ := aes.NewCipher(key[:])
	var jobs []Job
	for range mostLanes {
		e, _ := New(key, key)
		jobs = append(jobs, Job{e, make([]byte, size)})
	}
	_, d := New(key, key)
	one := func(s cipher.Stream) func() { return func() { s.XORKeyStream(jobs[0].Data, jobs[0].Data) } }
	for _, c := range []struct {
		name  string
		bytes int
		work  func()
	}{
		{"go-mc encrypts", size, one(CFB8.NewCFB8Encrypt(block, key[:]))},
		{"encrypt one stream", size, one(jobs[0].Stream)},
		{"encrypt four streams", 4 * size, func() { EncryptAll(jobs[:4]) }},
		{"encrypt eight streams", 8 * size, func() { EncryptAll(jobs) }},
		{"go-mc decrypts", size, one(CFB8.NewCFB8Decrypt(block, key[:]))},
		{"decrypt", size, one(d)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*c.bytes), "ns/byte")
		})
	}
}
