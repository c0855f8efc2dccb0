package input

import (
	"path/filepath"
	"slices"
	"strings"
)

// Located is a type that embeds an Object.
type Located interface{ source() Document }

func (o *Object) source() Document { return o.Source }

// Nearby returns those of some objects that are in the same set as o, or if there are none, all of them.
// Those in the closest folders come first, since a repository may hold alternatives for one kind.
func Nearby[T Located](all []T, o *Object) []T {
	found := slices.DeleteFunc(slices.Clone(all), func(other T) bool { return other.source().Set != o.Source.Set })
	if len(found) == 0 {
		found = slices.Clone(all)
	}
	slices.SortStableFunc(found, func(a, b T) int {
		return sharedPath(b.source().File, o.Source.File) - sharedPath(a.source().File, o.Source.File)
	})
	return found
}

// sharedPath counts the leading elements that two paths have in common.
func sharedPath(a, b string) (count int) {
	x, y := strings.Split(filepath.ToSlash(a), "/"), strings.Split(filepath.ToSlash(b), "/")
	for count < min(len(x), len(y)) && x[count] == y[count] {
		count++
	}
	return count
}

// Closeness counts the folders that the files of two documents share. For a built one, its kustomization counts too.
func (d Document) Closeness(other Document) int {
	return max(sharedPath(d.Set, other.File), sharedPath(d.File, other.File))
}
