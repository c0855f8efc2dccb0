package images

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesHasEveryImageThatIsMade(t *testing.T) {
	var made []string
	for _, i := range slices.Concat(programs(), servers(t.Context(), "/tools"), gitOps(t.Context())) {
		made = append(made, i.name)
	}
	assert.ElementsMatch(t, made, Names())
}
