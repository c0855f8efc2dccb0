// Package archive checks the first pages of the manual against what a release archive has.
package archive

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/testutil"
)

func read(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join(testutil.Root(), name))
	require.NoError(t, err)
	return data
}

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	comment    = regexp.MustCompile(`\s#.*`)
	// needsCheckout matches a command that needs the source, or a Pulumi project.
	needsCheckout = regexp.MustCompile(`(?m)(^|[;&|(]) *(go|make|pulumi) |\bbin/`)
)

func TestTheReadmeAndTheTutorialNeedOnlyTheArchive(t *testing.T) {
	var release struct{ Archives []struct{ Files []string } }
	require.NoError(t, yaml.Unmarshal(read(t, ".goreleaser.yaml"), &release))
	packed := func(path string) bool {
		return slices.ContainsFunc(release.Archives[0].Files, func(pattern string) bool {
			folder, everything := strings.CutSuffix(pattern, "**/*")
			matches, _ := filepath.Match(pattern, path)
			return matches || (everything && strings.HasPrefix(path+"/", folder))
		})
	}
	paths := 0
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		for _, block := range shellBlock.FindAllSubmatch(read(t, page), -1) {
			commands := comment.ReplaceAllString(string(block[1]), "")
			if strings.HasPrefix(commands, "make quickstart") {
				// This is the way for those who have a checkout.
				continue
			}
			assert.NotRegexp(t, needsCheckout, commands, page)
			if page != "README.md" {
				// The tutorial makes its own files and repository.
				continue
			}
			assert.NotContains(t, commands, "--base", "an archive is no Git repository")
			for _, word := range strings.Fields(commands) {
				_, err := os.Stat(filepath.Join(testutil.Root(), word))
				if err == nil && strings.Contains(word, "/") {
					paths++
					assert.True(t, packed(word), "the archive lacks %s", word)
				}
			}
		}
	}
	assert.Positive(t, paths)
}

func TestTheTutorialsWayToProdNeedsOnlyTheArchive(t *testing.T) {
	_, steps, _ := strings.Cut(string(read(t, "docs/environments.md")), "## Setting one up\n")
	steps, _, _ = strings.Cut(steps, "\n## ")
	assert.Contains(t, steps, "awslab up --stack prod")
	for _, block := range shellBlock.FindAllStringSubmatch(steps, -1) {
		assert.NotRegexp(t, needsCheckout, comment.ReplaceAllString(block[1], ""))
	}
}
