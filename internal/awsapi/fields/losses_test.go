package fields

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/internal/awsapi"
)

func fieldAt(kind, path string) *Field {
	f := table()[kind]
	for name := range strings.SplitSeq(path, ".") {
		f = f.Child(name)
	}
	return f
}

func TestLossesAndEffectsNameKindsAndFieldsThatExist(t *testing.T) {
	for _, loss := range losses {
		service, kind, _ := strings.Cut(loss.Kind, "/")
		assert.Contains(t, awsapi.KindNames(service), kind)
		if Of(service, kind) != nil {
			assert.NotNil(t, fieldAt(loss.Kind, loss.Path), "%s %s", loss.Kind, loss.Path)
		}
	}
	for kind, own := range effects {
		for _, paths := range own {
			for _, path := range strings.Fields(paths) {
				assert.NotNil(t, fieldAt(kind, path), "%s %s", kind, path)
			}
		}
	}
}
