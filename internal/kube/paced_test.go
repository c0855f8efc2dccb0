package kube

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAPacedCheckPausesLongerOnlyWhileItStaysSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var takes time.Duration
		check := Paced(func(context.Context) error {
			time.Sleep(takes)
			return nil
		})
		var pauses []float64
		for _, seconds := range []time.Duration{1, 1, 4, 1, 9, 9, 1, 1} {
			takes = seconds * time.Second
			start := time.Now()
			assert.NoError(t, check(t.Context()))
			pauses = append(pauses, (time.Since(start) - takes).Seconds())
		}
		assert.Equal(t, []float64{0, 0, 8, 8, 8, 8, 15, 8}, pauses)
	})
}
