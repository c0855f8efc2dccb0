// Package download reads the files that components install from.
package download

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/lab"
)

// limit is far above the size of any chart or manifest.
const limit = 64 << 20

// Read returns the content of a URL or a local file.
func Read(ctx context.Context, source string) ([]byte, error) {
	if !strings.HasPrefix(source, "https://") && !strings.HasPrefix(source, "http://") {
		return os.ReadFile(source)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", source, response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, limit))
}

// Kept is the path at which a download is kept, so that later updates need no network.
func Kept(name string) string { return filepath.Join(lab.CacheDir(), name) }

// Pinned returns the content of a URL if it has that SHA-256, which is in hex. It downloads it only once.
func Pinned(ctx context.Context, url, sum string) ([]byte, error) {
	read := func(source string) ([]byte, error) {
		data, err := Read(ctx, source)
		if err != nil {
			return nil, err
		}
		got := sha256.Sum256(data)
		return data, Verify(source, got[:], sum)
	}
	kept := Kept("download-" + sum)
	data, err := read(kept)
	if err == nil {
		return data, nil
	}
	data, err = read(url)
	if err != nil {
		return nil, err
	}
	// With no cache, the next update downloads it again.
	_ = lab.WriteFile(kept, data)
	return data, nil
}

// Verify compares the SHA-256 of what came from source with the pinned one, which is in hex.
func Verify(source string, got []byte, want string) error {
	if fmt.Sprintf("%x", got) != want {
		return fmt.Errorf("%s does not have the checksum that awslab has pinned (it has %x, not %s)", source, got, want)
	}
	return nil
}
