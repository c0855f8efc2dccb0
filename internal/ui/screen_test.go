package ui

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLinesFitTheWidthAndHaveColourOnlyWhereAsked(t *testing.T) {
	const line = "  a fault in examples/a-folder-with-a-name-that-is-very-long/queue.yaml, and then ::warning:: words"
	show := func(s Screen) string {
		var out strings.Builder
		s.out = &out
		s.Print(Bad, line+"\x1b[2J")
		return out.String()
	}
	t.Setenv("COLUMNS", "")
	plain := show(NewScreen(&strings.Builder{}))
	assert.Equal(t, Text(line+"\x1b[2J")+"\n", plain)
	assert.Equal(t, "\x1b[31m"+strings.TrimSuffix(plain, "\n")+"\x1b[0m\n", show(Screen{colour: true}))

	for width := narrowest; width < len(line); width++ {
		for folded := range strings.Lines(show(Screen{width: width})) {
			assert.True(t, len(folded) <= width+1 || len(strings.Fields(folded)) == 1, "%d: %q", width, folded)
			assert.NotRegexp(t, `^\s*::`, folded)
		}
	}
	t.Setenv("COLUMNS", "50")
	assert.Equal(t, 50, NewScreen(&strings.Builder{}).width)
}
