package testutil_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

// anchors returns the names that GitHub gives a page's headings.
func anchors(t *testing.T, path string) (names []string) {
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(string(page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	t.Chdir(testutil.Root())
	link := regexp.MustCompile(`\]\(([^):]+)\)`)
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		pages, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, pages, pattern)
		for _, path := range pages {
			page, err := os.ReadFile(path)
			require.NoError(t, err)
			for _, found := range link.FindAllStringSubmatch(string(page), -1) {
				file, anchor, _ := strings.Cut(found[1], "#")
				target := path
				if file != "" {
					target = filepath.Join(filepath.Dir(path), file)
				}
				_, err := os.Stat(target)
				if assert.NoError(t, err, path) && anchor != "" {
					assert.Contains(t, anchors(t, target), anchor, "%s links to %s", path, found[1])
				}
			}
		}
	}
}
