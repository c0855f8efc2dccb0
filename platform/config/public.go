package config

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Pulumi needs a passphrase even for a stack with no secrets, and writes its salt into the stack file.
// A lab's is one that everyone knows, so that a committed file works on each machine and is never rewritten.
const (
	PublicPassphrase = "awslab"
	PublicSalt       = "v1:N6awP+LWWtY=:v1:VAPTCVm6va2givEc:zBiLV2nX59SCz7RCHXPJswOANM3yLg=="
)

// PassphraseIsPublic reports whether the environment gives Pulumi the public passphrase.
func PassphraseIsPublic() bool {
	phrase, set := os.LookupEnv("PULUMI_CONFIG_PASSPHRASE")
	if !set {
		content, _ := os.ReadFile(os.Getenv("PULUMI_CONFIG_PASSPHRASE_FILE"))
		phrase = strings.TrimSpace(string(content))
	}
	return phrase == PublicPassphrase
}

// encryptedValue is where a file has a value that Pulumi has encrypted.
type encryptedValue struct {
	key  string
	line int
}

func encryptedIn(key string, n *yaml.Node) (found []encryptedValue) {
	switch {
	case encrypted(n):
		return []encryptedValue{{key, n.Line}}
	case n.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			found = append(found, encryptedIn(childKey(key, pair[0].Value), pair[1])...)
		}
	case n.Kind == yaml.SequenceNode:
		for i, item := range n.Content {
			found = append(found, encryptedIn(indexKey(key, i), item)...)
		}
	}
	return found
}

// isPublic reports whether a stack file's encryptionsalt is for the public passphrase. Pulumi draws a new
// one for a file that has none. Its form is v1:<salt>:v1:<nonce>:<a word, encrypted with AES-GCM>.
func isPublic(salt string) bool {
	if salt == PublicSalt {
		return true
	}
	fields := strings.Split(salt, ":")
	if len(fields) != 5 {
		return false
	}
	decode := func(text string) []byte {
		data, _ := base64.StdEncoding.DecodeString(text)
		return data
	}
	key, err := pbkdf2.Key(sha256.New, PublicPassphrase, decode(fields[1]), 1_000_000, 32)
	if err != nil {
		return false
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return false
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil || len(decode(fields[3])) != gcm.NonceSize() {
		return false
	}
	_, err = gcm.Open(nil, decode(fields[3]), decode(fields[4]), nil)
	return err == nil
}

// EncryptedKeys lists the keys of the file's encrypted values, such as awslab:gitops.token.
func (l Layer) EncryptedKeys() (keys []string) {
	for _, value := range l.encrypted {
		key := value.key
		if !strings.Contains(key, ":") {
			key = Namespace + ":" + key
		}
		keys = append(keys, key)
	}
	return keys
}

// PublicSecrets has a problem for each of the file's values that anyone can decrypt. Load reports them too.
func (l Layer) PublicSecrets() (problems Problems) {
	if !l.public {
		return nil
	}
	for _, value := range l.encrypted {
		problems = append(problems, PublicSecret(l.File, value.line, value.key, !l.Has("aws")))
	}
	return problems
}

// PublicSecret is the problem of a value that is encrypted under the public passphrase.
func PublicSecret(file string, line int, key string, lab bool) Problem {
	move := "run `pulumi stack change-secrets-provider` before you set the new one"
	variable := variableFor(strings.TrimPrefix(key, Namespace+":"))
	if variable != "" && lab {
		move = "export the new one as " + variable
	}
	return Problem{File: file, Line: line, Path: key, Message: "is encrypted under the public passphrase, so anyone who has this file or its " +
		"Git history can read it; revoke it where it was issued, remove it from the file, and " + move}
}
