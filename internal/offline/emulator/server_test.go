package emulator_test

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShortAnswerComesInOnePieceAndAnUploadIsToldToContinue(t *testing.T) {
	s := start(t, t.TempDir())
	defer s.stop(t)
	// exchange sends each text on one connection, and reads once after each.
	exchange := func(texts ...string) (answers []string) {
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		require.NoError(t, err)
		defer connection.Close()
		require.NoError(t, connection.SetDeadline(time.Now().Add(time.Minute)))
		for _, text := range texts {
			fmt.Fprint(connection, text)
			answer := make([]byte, 1<<16)
			n, err := connection.Read(answer)
			require.NoError(t, err)
			answers = append(answers, string(answer[:n]))
		}
		return answers
	}
	for range 200 {
		require.Regexp(t, `(?s)^HTTP/1.1 200 .*\r\n\r\n\{.*\}$`, exchange("GET /_localstack/health HTTP/1.1\r\nHost: lab\r\n\r\n")[0])
	}
	answers := exchange("PUT /files/key HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n", "data")
	assert.Equal(t, "HTTP/1.1 100 Continue\r\n\r\n", answers[0])
	assert.Contains(t, answers[1], "HTTP/1.1 200")
}
