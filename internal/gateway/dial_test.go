package gateway_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAConnectionIsMadeAheadOnlyIfTheEmulatorEndsThem(t *testing.T) {
	for _, policy := range []string{"close", "keep-alive"} {
		var opened, closed atomic.Int32
		emulator := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Connection", policy)
			fmt.Fprint(w, "text")
		}))
		emulator.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				opened.Add(1)
			case http.StateClosed:
				closed.Add(1)
			}
		}
		emulator.Start()
		t.Cleanup(emulator.Close)
		address, _ := front(t, emulator.URL)
		const calls = 20
		for range calls {
			status, body := send(t, signed(t, "test", "GET", address+"/files/key", nil))
			require.Equal(t, []any{200, "text"}, []any{status, body})
		}
		if policy == "keep-alive" {
			assert.Less(t, opened.Load(), int32(calls))
			assert.Zero(t, closed.Load())
			continue
		}
		spareIsGone := func() bool { return opened.Load() > calls && closed.Load() == opened.Load() }
		assert.Eventually(t, spareIsGone, time.Minute, 20*time.Millisecond, "a spare is made, and ends if no call comes")
	}
}
