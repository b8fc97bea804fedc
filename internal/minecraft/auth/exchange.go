package auth

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/x509"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"tasidecar/internal/minecraft/cfb8"
	"tasidecar/internal/minecraft/protocol"
)

// The game fixes these sizes, and the use of PKCS #1 v1.5.
const (
	keyBits   = 1024
	tokenSize = 4
	// maxPlayerKeyDER is the game's limit. It keeps a signature check cheap.
	maxPlayerKeyDER = 512
)

// Secret is the AES key that both ends of a connection share.
type Secret [16]byte

// Streams returns the ciphers for one end of the connection.
func (s Secret) Streams() (*cfb8.Encrypter, *cfb8.Decrypter) { return cfb8.New(s, s) }

// Key is the server's side of the key exchange.
type Key struct {
	private *rsa.PrivateKey
	der     []byte
}

// NewKey makes a key pair, which lasts as long as the process.
func NewKey() (*Key, error) {
	private, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return nil, fmt.Errorf("making the login key: %w", err)
	}
	der, err := x509.MarshalPKIXPublicKey(&private.PublicKey)
	return &Key{private: private, der: der}, err
}

// Request starts one exchange. Its server id is random, which ties the account
// check to this connection even when the client signs the token with a key
// that nobody has vouched for.
func (k *Key) Request() protocol.EncryptionRequest {
	return protocol.EncryptionRequest{ServerID: rand.Text()[:16], PublicKey: k.der, Token: randomBytes(tokenSize)}
}

// Secret decrypts the shared secret. Bad padding gives a random secret instead
// of an error, so that a client learns nothing about the private key.
func (k *Key) Secret(response protocol.EncryptionResponse) Secret {
	return Secret(k.decrypt(response.Secret, len(Secret{})))
}

// Answers reports whether a response was made for this request. The player's
// key may be nil.
func (k *Key) Answers(request protocol.EncryptionRequest, response protocol.EncryptionResponse, player *protocol.PlayerKey) bool {
	if player == nil || response.Signature == nil {
		return subtle.ConstantTimeCompare(k.decrypt(response.Token, tokenSize), request.Token) == 1
	}
	public, err := parsePublicKey(player.DER)
	if err != nil || len(player.DER) > maxPlayerKeyDER {
		return false
	}
	digest := sha256.Sum256(protocol.AppendInt64(slices.Clone(request.Token), response.Salt))
	return rsa.VerifyPKCS1v15(public, crypto.SHA256, digest[:], response.Signature) == nil
}

func (k *Key) decrypt(encrypted []byte, size int) []byte {
	plain := randomBytes(size)                                          // stays as it is if decryption fails
	_ = rsa.DecryptPKCS1v15SessionKey(nil, k.private, encrypted, plain) //nolint:staticcheck // the game fixes the padding
	return plain
}

// Respond is the client's side of the key exchange.
func Respond(request protocol.EncryptionRequest) (protocol.EncryptionResponse, Secret, error) {
	public, err := parsePublicKey(request.PublicKey)
	if err != nil {
		return protocol.EncryptionResponse{}, Secret{}, err
	}
	secret := Secret(randomBytes(len(Secret{})))
	encryptedSecret, secretErr := rsa.EncryptPKCS1v15(rand.Reader, public, secret[:])   //nolint:staticcheck // the game fixes the padding
	encryptedToken, tokenErr := rsa.EncryptPKCS1v15(rand.Reader, public, request.Token) //nolint:staticcheck // as above
	return protocol.EncryptionResponse{Secret: encryptedSecret, Token: encryptedToken}, secret, errors.Join(secretErr, tokenErr)
}

// JoinHash names one exchange to the session server.
func JoinHash(request protocol.EncryptionRequest, secret Secret) string {
	return signedHex(sha1.Sum(slices.Concat([]byte(request.ServerID), secret[:], request.PublicKey)))
}

// signedHex prints a digest as Java's BigInteger does.
func signedHex(digest [sha1.Size]byte) string {
	n := new(big.Int).SetBytes(digest[:])
	if digest[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*sha1.Size))
	}
	return n.Text(16)
}

func parsePublicKey(der []byte) (*rsa.PublicKey, error) {
	key, err := x509.ParsePKIXPublicKey(der)
	if public, ok := key.(*rsa.PublicKey); ok && err == nil {
		return public, nil
	}
	return nil, errors.New("the public key is not an RSA key")
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // never fails
	return b
}
