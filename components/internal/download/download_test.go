package download

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPinnedFileIsDownloadedOnceAndADamagedCopyAgain(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "text") }))
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte("text")))
	read := func() string {
		data, err := Pinned(t.Context(), server.URL, sum)
		require.NoError(t, err)
		return string(data)
	}
	assert.Equal(t, "text", read())
	require.NoError(t, os.WriteFile(Kept("download-"+sum), []byte("other"), 0o600))
	assert.Equal(t, "text", read())
	server.Close()
	assert.Equal(t, "text", read())
}
