// Package download reads the files that components install from.
package download

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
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

// Verify compares the SHA-256 of what came from source with the pinned one, which is in hex.
func Verify(source string, got []byte, want string) error {
	if fmt.Sprintf("%x", got) != want {
		return fmt.Errorf("%s does not have the checksum that awslab has pinned (it has %x, not %s)", source, got, want)
	}
	return nil
}
