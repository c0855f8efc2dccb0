package baseline

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Place is where a path is in Git. It is zero for a path outside Git.
type Place struct {
	// Top is the folder of the work tree, and folder leads from there to the path.
	Top, folder string
	remotes     []string
}

// PlaceOf asks Git about a path.
func PlaceOf(ctx context.Context, path string) (p Place) {
	repo, err := repositoryOf(ctx, path)
	if err != nil || path == "-" {
		return p
	}
	rest, _ := within(string(repo), absolute(path))
	p.Top, p.folder = string(repo), filepath.ToSlash(rest)
	remotes, _ := repo.git(ctx, nil, "remote", "--verbose")
	for line := range strings.Lines(remotes) {
		if words := strings.Fields(line); len(words) > 1 {
			p.remotes = append(p.remotes, repositoryName(words[1]))
		}
	}
	return p
}

// Holds reports whether a folder of the repository is the path, or below it.
func (p Place) Holds(folder string) bool {
	return p.folder == "." || (p.Top != "" && strings.HasPrefix(path.Clean(folder)+"/", p.folder+"/"))
}

// IsCloneOf reports whether one of the repository's remotes is at a URL, by any protocol.
func (p Place) IsCloneOf(url string) bool { return slices.Contains(p.remotes, repositoryName(url)) }

var aroundName = regexp.MustCompile(`^(\w+://)?([^/@]*@)?|:\d+\b|(\.git)?/*$`)

// repositoryName is <host>/<path>.
func repositoryName(url string) string {
	return strings.ToLower(strings.Replace(aroundName.ReplaceAllString(url, ""), ":", "/", 1))
}
