package fields

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIsWrittenByHandNamesFieldsOfTheTable(t *testing.T) {
	known := map[string]bool{}
	for kind, root := range table() {
		known[kind] = true
		for _, f := range root.All() {
			known[kind+"."+f.Path] = true
			assert.False(t, f.Replaces && strings.Count(f.Path, ".") >= depth, "the policy cannot reach %s.%s", kind, f.Path)
		}
	}
	assert.GreaterOrEqual(t, len(table()), 90)
	for _, rule := range rules {
		assert.True(t, known[rule.Kind+"."+rule.Path], rule)
	}
	for name := range awsDefaults {
		assert.True(t, known[name], name)
	}
}
