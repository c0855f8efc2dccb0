//go:build disruptive

package disruptive

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestTheCatalogsFunctionOutlivesTheCatalogIfTheStackListsIt(t *testing.T) {
	l := ownLab(t, config{"timeout": "5m", "services": "[iam, s3]"})
	uid := func() types.UID {
		return kit.Must(l.Dynamic.Resource(kube.Functions).Get(t.Context(), kube.Function, metav1.GetOptions{}))(t).GetUID()
	}
	l.up(t, nil, "--cluster", "embedded")
	first := uid()
	for _, changes := range []config{{"catalog": "{enabled: false}", "functions": "[" + kube.Function + "]"}, nil} {
		l.up(t, changes)
		l.waitHealthy(t)
		assert.Equal(t, first, uid())
	}
}
