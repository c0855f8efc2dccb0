package hostenv

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// screen looks at the first bytes that a client sends, and reports whether to carry them to the server.
// If not, it has answered the client.
type screen func(request *bufio.Reader, answer io.Writer) bool

// requireTLS explains the refusal of a client that speaks plain text to the entry with that prefix.
func requireTLS(prefix string, warn func(string)) screen {
	if strings.HasSuffix(prefix, "_CACHE_") {
		return cacheScreen(prefix, warn)
	}
	return databaseScreen(prefix, warn)
}

// cacheScreen answers in the cache's place, which would close the connection without a word.
func cacheScreen(prefix string, warn func(string)) screen {
	const tlsHandshake = 0x16
	advice := fmt.Sprintf("the cache requires TLS, as ElastiCache does; connect to %[1]sURL, and trust %[1]sCA_FILE",
		prefix)
	return func(request *bufio.Reader, answer io.Writer) bool {
		start, err := request.Peek(1)
		if err != nil || start[0] == tlsHandshake {
			return true
		}
		warn(advice)
		_, _ = io.WriteString(answer, "-ERR "+advice+"\r\n")
		return false
	}
}

// databaseScreen leaves the refusal to the database, whose words are those of RDS.
func databaseScreen(prefix string, warn func(string)) screen {
	return func(request *bufio.Reader, _ io.Writer) bool {
		// A login has its length and then the protocol's version, 3. A request for TLS has 1234 there.
		start, err := request.Peek(6)
		if err == nil && start[4] == 0 && start[5] == 3 {
			warn("a client tried the database without TLS, which it requires, as RDS does; connect to " + prefix + "URL")
		}
		return true
	}
}
