package hostenv

import (
	"bufio"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestURLsLeadToTheLoopbackPortAndToACAFileThatGoesWithIt(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a b&c")
	require.NoError(t, os.Mkdir(folder, 0o700))
	t.Setenv("TMPDIR", folder)
	const server = "@db.shop.svc.cluster.local:5432/app?sslmode=verify-full&sslrootcert=/etc/ca.crt"
	env := &Env{Variables: map[string]string{
		"A_DB_URL": "postgresql://app:one" + server, "A_DB_MASTER_URL": "postgresql://postgres:t%2Fo" + server,
		"A_DB_CA_CRT": "the authority", "B_CACHE_URL": "rediss://default:three@cache:6379",
	}}
	require.NoError(t, env.writeCA("A_DB_"))
	require.NoError(t, env.redirect("A_DB_", "127.0.0.1", "1000"))
	require.NoError(t, env.redirect("B_CACHE_", "127.0.0.1", "2000"))

	file := env.Variables["A_DB_CA_FILE"]
	written, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "the authority", string(written))
	here := "@127.0.0.1:1000/app?sslmode=verify-full&sslrootcert=" +
		strings.NewReplacer("/", "%2F", " ", "%20", "&", "%26").Replace(file)
	assert.Equal(t, "postgresql://app:one"+here, env.Variables["A_DB_URL"])
	assert.Equal(t, "postgresql://postgres:t%2Fo"+here, env.Variables["A_DB_MASTER_URL"])
	assert.Equal(t, "rediss://default:three@127.0.0.1:2000", env.Variables["B_CACHE_URL"])
	assert.NotContains(t, env.Variables, "B_CACHE_MASTER_URL")

	env.Close()
	assert.NoFileExists(t, file)
}

func TestOnlyPlainTextGetsAdviceAndNoByteIsLost(t *testing.T) {
	for _, c := range []struct {
		prefix, request, advice string
		carried                 bool
	}{
		{"A_CACHE_", "\x16\x03\x01", "", true},
		{"A_CACHE_", "", "", true},
		{"A_CACHE_", "*1\r\n$4\r\nPING\r\n", "A_CACHE_URL", false},
		{"A_DB_", "\x00\x00\x00\x08\x04\xd2\x16\x2f", "", true},
		{"A_DB_", "\x00\x00\x00\x09\x00\x03\x00\x00\x00", "A_DB_URL", true},
	} {
		var warning, answer strings.Builder
		request := bufio.NewReader(strings.NewReader(c.request))
		carried := requireTLS(c.prefix, func(text string) { warning.WriteString(text) })(request, &answer)
		assert.Equal(t, c.carried, carried, "%q", c.request)
		assert.Equal(t, c.carried, answer.Len() == 0, "%q", c.request)
		assert.Equal(t, c.advice == "", warning.Len() == 0, "%q", c.request)
		assert.Contains(t, warning.String(), c.advice)
		rest, err := io.ReadAll(request)
		require.NoError(t, err)
		assert.Equal(t, c.request, string(rest))
	}
}

func TestAPlainClientOfACacheReadsTheAdviceAsAnError(t *testing.T) {
	warn := func(string) {}
	cache := &tunnel{screen: requireTLS("A_CACHE_", warn)}
	require.NoError(t, cache.listen(t.Context(), warn))
	defer cache.Close()
	client, err := new(net.Dialer).DialContext(t.Context(), "tcp", cache.listener.Addr().String())
	require.NoError(t, err)
	defer client.Close()
	_, err = io.WriteString(client, "PING\r\n")
	require.NoError(t, err)
	answer, err := io.ReadAll(client)
	require.NoError(t, err)
	assert.Equal(t,
		"-ERR the cache requires TLS, as ElastiCache does; connect to A_CACHE_URL, and trust A_CACHE_CA_FILE\r\n",
		string(answer))
}
