package adopt

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
)

func TestEveryKindIsListedOrLeftOutForAReason(t *testing.T) {
	for _, kind := range awsapi.Kinds() {
		name := kind.Service + "/" + kind.Name
		i := slices.IndexFunc(sources, func(s source) bool { return s.kind == name })
		assert.NotEqual(t, i >= 0, leftOut[name] != "", name)
		assert.True(t, calls.Knows(kind.Service), name)
		if i >= 0 && sources[i].parent != "" {
			assert.True(t, slices.ContainsFunc(sources[:i], func(s source) bool { return s.kind == sources[i].parent }), name)
		}
	}
}
