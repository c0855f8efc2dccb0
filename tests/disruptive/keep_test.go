//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// with is the same lab, in a shell that has more variables.
func (l *lab) with(variables ...string) *lab {
	other := *l
	other.env = slices.Concat(l.env, variables)
	return &other
}

func TestInAFolderWithNoStackFileALabKeepsItsConfig(t *testing.T) {
	l := commonLab(t)
	elsewhere := l.with()
	elsewhere.dir = t.TempDir()
	elsewhere.must(t, "status")
	assert.Contains(t, elsewhere.must(t, "preview"), "no changes")
	assert.Contains(t, elsewhere.must(t, "up"), "no changes")
	assert.Contains(t, l.must(t, "up"), "no changes")
}

func TestAnUpdateStartsALocalStackThatWasLeftWithNoPod(t *testing.T) {
	l := commonLab(t)
	l.scaleLocalStack(t, 0)
	l.up(t, nil)
	l.waitHealthy(t)
	l.scaleLocalStack(t, 0)
	kit.Must(l.pulumi("up", "--yes", "--skip-preview"))(t)
	l.waitHealthy(t)
}

func TestALabKeepsAnAuthTokenUntilItIsTakenOut(t *testing.T) {
	const token = "ls-a-token-that-must-stay-hidden"
	l := commonLab(t)
	file := labtest.ReadFile(t, l.file())
	assert.NotContains(t, l.with("LOCALSTACK_AUTH_TOKEN="+token).must(t, "up"), token)
	assert.Equal(t, file, labtest.ReadFile(t, l.file()))
	secrets := l.Kube.CoreV1().Secrets("localstack")
	assert.EqualValues(t, token, kit.Must(secrets.Get(t.Context(), "localstack-auth", metav1.GetOptions{}))(t).Data["token"])

	assert.Contains(t, l.must(t, "up"), "no changes")
	kit.Must(l.pulumi("preview", "--expect-no-changes"))(t)

	l.with("LOCALSTACK_AUTH_TOKEN=none").must(t, "up")
	_, err := secrets.Get(t.Context(), "localstack-auth", metav1.GetOptions{})
	assert.ErrorContains(t, err, "not found")
}

func TestABarePulumiLeavesNoCopyOfTheKubeconfig(t *testing.T) {
	temp := t.TempDir()
	l := commonLab(t).with("TMPDIR=" + temp)
	kit.Must(l.pulumi("up", "--yes", "--refresh"))(t)
	// Here the provider has to be given the path.
	kit.Must(l.shell("env", "KUBECONFIG="+os.DevNull, "pulumi", "preview", "--config-file", l.file()))(t)
	copies, err := filepath.Glob(filepath.Join(temp, "kubeconfig*"))
	require.NoError(t, err)
	assert.Empty(t, copies)
}
