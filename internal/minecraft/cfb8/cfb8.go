// Package cfb8 is the game's cipher: AES-128 in CFB8 mode, which takes a whole
// AES block for each byte.
//
// Encrypting a byte must wait for the byte before it, which leaves most of the
// processor idle. So EncryptAll works on several streams at once. That, and
// decrypting, are in assembly for amd64. Elsewhere go-mc's code does the work.
package cfb8

import (
	"crypto/aes"
	"crypto/cipher"

	"github.com/Tnze/go-mc/net/CFB8"
)

//go:generate go run -C generate . -out ../cfb8_amd64.s -pkg cfb8

// Lanes is how many streams EncryptAll can encrypt in the time of one.
func Lanes() int {
	if hasVAES {
		return mostLanes
	}
	return 4
}

const mostLanes = 8

// state is laid out as the assembly expects.
type state struct {
	roundKeys [11][aes.BlockSize]byte
	recent    [aes.BlockSize]byte // the last of the ciphertext
}

// Encrypter is a cipher.Stream that encrypts.
type Encrypter struct {
	state
	portable cipher.Stream // if there is no assembly
}

// Decrypter is a cipher.Stream that decrypts.
type Decrypter struct {
	state
	portable cipher.Stream // if there is no assembly
}

// New returns the ciphers for one end of a connection.
func New(key, iv [aes.BlockSize]byte) (*Encrypter, *Decrypter) {
	if !hasAssembly {
		block, _ := aes.NewCipher(key[:]) // the size is valid
		return &Encrypter{portable: CFB8.NewCFB8Encrypt(block, iv[:])}, &Decrypter{portable: CFB8.NewCFB8Decrypt(block, iv[:])}
	}
	s := state{recent: iv}
	s.roundKeys[0] = key
	expandKey(&s)
	return &Encrypter{state: s}, &Decrypter{state: s}
}

// XORKeyStream implements cipher.Stream.
func (e *Encrypter) XORKeyStream(dst, src []byte) {
	EncryptAll([]Job{{e, moveTo(dst, src)}})
}

// XORKeyStream implements cipher.Stream.
func (d *Decrypter) XORKeyStream(dst, src []byte) {
	const group = 8
	data := moveTo(dst, src)
	if d.portable != nil {
		d.portable.XORKeyStream(data, data)
		return
	}
	for len(data) >= group {
		n := min(len(data), longestCall) / group
		decryptGroups(&d.state, &data[0], n)
		data = data[n*group:]
	}
	if len(data) > 0 {
		// The padding must not stay in the state.
		var window [aes.BlockSize + group]byte
		copy(window[:], d.recent[:])
		copy(window[aes.BlockSize:], data)
		recent := [aes.BlockSize]byte(window[len(data):])
		decryptGroups(&d.state, &window[aes.BlockSize], 1)
		copy(data, window[aes.BlockSize:])
		d.recent = recent
	}
}

func moveTo(dst, src []byte) []byte {
	dst = dst[:len(src):len(dst)]
	copy(dst, src)
	return dst
}

// longestCall bounds the bytes for one call of the assembly, which Go cannot preempt.
const longestCall = 16 << 10

// Job is data to be encrypted in place.
type Job struct {
	Stream *Encrypter
	Data   []byte
}

// EncryptAll does the jobs, no two of which may have the same stream.
func EncryptAll(jobs []Job) {
	var lanes [mostLanes]Job
	busy := 0
	for len(jobs) > 0 || busy > 0 {
		if len(jobs) == 0 || busy == Lanes() {
			busy = advance(&lanes, busy)
			continue
		}
		if job := jobs[0]; job.Stream.portable != nil {
			job.Stream.portable.XORKeyStream(job.Data, job.Data)
		} else if len(job.Data) > 0 {
			lanes[busy] = job
			busy++
		}
		jobs = jobs[1:]
	}
}

// advance encrypts at most as far as the shortest of the busy lanes, and returns how many are still busy.
func advance(lanes *[mostLanes]Job, busy int) (left int) {
	var states [mostLanes]*state
	var data [mostLanes]*byte
	n := longestCall
	for i := range lanes {
		job := &lanes[min(i, busy-1)] // a spare lane repeats another's work
		states[i], data[i], n = &job.Stream.state, &job.Data[0], min(n, len(job.Data))
	}
	if busy > 4 && n >= aes.BlockSize {
		n -= n % aes.BlockSize
		encryptEight(&states, &data, n)
	} else {
		for first := 0; first < busy; first += 4 {
			encryptFour((*[4]*state)(states[first:]), (*[4]*byte)(data[first:]), n)
		}
	}
	for _, job := range lanes[:busy] {
		if len(job.Data) > n {
			lanes[left] = Job{job.Stream, job.Data[n:]}
			left++
		}
	}
	return left
}
