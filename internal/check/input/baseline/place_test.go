package baseline

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARepositoryIsTheSameByAnyProtocolAndAFolderHoldsOnlyWhatIsBelowIt(t *testing.T) {
	p := Place{Top: "/a", folder: "apps", remotes: []string{repositoryName("git@example.com:Team/infra.git")}}
	for _, url := range []string{"https://example.com/team/infra", "https://me:x@example.com/team/infra.git/", "ssh://git@example.com:22/team/infra.git"} {
		assert.True(t, p.IsCloneOf(url), url)
	}
	assert.False(t, p.IsCloneOf("https://example.com/team/other"))
	assert.True(t, p.Holds("./apps/prod"))
	assert.False(t, p.Holds("apps-old"))
	assert.False(t, Place{}.Holds("."))
}
