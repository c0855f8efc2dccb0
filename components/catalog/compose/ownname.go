package compose

import (
	"path"
	"regexp"
	"strings"
)

var nameEnd = regexp.MustCompile(`^(.+)-([0-9a-f]{16})(\.fifo)?$`)

// SplitName reads a name in AWS that has the form of this catalog's own. readable is what is left of the object's
// and the entry's names, and hash is their NameHash.
func (c Catalog) SplitName(name string) (readable, hash string, ok bool) {
	rest, hasPrefix := strings.CutPrefix(path.Base(name), c.NamePrefix+"-")
	m := nameEnd.FindStringSubmatch(rest)
	if !hasPrefix || m == nil {
		return "", "", false
	}
	return m[1], m[2], true
}
