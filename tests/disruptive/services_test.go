//go:build disruptive

package disruptive

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func everyService() string {
	var services []string
	for _, kind := range awsapi.Kinds() {
		if kind.Service != "elasticache" && kind.Service != "apigateway" {
			services = append(services, kind.Service)
		}
	}
	return "[" + strings.Join(slices.Compact(services), ", ") + "]"
}

// moreExamples writes the provider authors' examples into a folder, each with names of its own.
func moreExamples(t *testing.T) string {
	dir := t.TempDir()
	for _, file := range kit.Must(filepath.Glob(filepath.Join(testutil.Provider(t, "more-examples"), "*.yaml")))(t) {
		text := labtest.ReadFile(t, file)
		if strings.Contains(file, "secretversion") {
			// This one selects the secret of another file.
			text += "---\n" + labtest.ReadFile(t, strings.Replace(file, "secretversion", "secret", 1))
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), []byte(testutil.PrepareWithReferences(text, labtest.Name("x"))), 0o600))
	}
	return dir
}

func TestEveryKindWorksAndIsImported(t *testing.T) {
	l := ownLab(t, config{"services": everyService(), "catalog": "{enabled: false}", "provider": "{poll: 20s}"})
	l.up(t, nil, "--cluster", "embedded")
	l.Timeout = 10 * time.Minute
	kinds := kit.Must(filepath.Abs("testdata/kinds"))(t)

	var both sync.WaitGroup
	both.Go(func() {
		t.Run("the provider's examples, which are cluster-scoped", func(t *testing.T) { l.must(t, "test", moreExamples(t)) })
	})
	t.Run("each kind, namespaced", func(t *testing.T) { l.must(t, "test", kinds) })
	both.Wait()

	t.Run("import", func(t *testing.T) {
		l.must(t, "test", "--keep", kinds)
		want := abandon(t, l, kinds)
		printed, log, err := l.awslab("import", "--managed")
		require.NoError(t, err)
		for _, kind := range want {
			service, name, _ := strings.Cut(kind, "/")
			if !strings.Contains(printed, service+".aws.m.upbound.io/v1beta1\nkind: "+name+"\n") {
				assert.Regexp(t, "left out: .*"+kind+"[,:]", log)
			}
		}
		assert.Regexp(t, "(?s)kind: RolePolicy\n.*kind: Topic\n", printed)
		assert.NotContains(t, printed, "not-a-real-password")
		objects := l.apply(t, "default", printed)
		l.Wait(t, objects...)
		l.AtRest(t, objects...)
		again, _, err := l.awslab("import")
		require.NoError(t, err)
		assert.Empty(t, again, "they are in Kubernetes now")
	})
}

// abandon removes the objects of a folder and leaves their resources in AWS. It returns their kinds.
func abandon(t *testing.T, l *lab, dir string) (kinds []string) {
	var objects []*labtest.Object
	for _, d := range kit.Must(input.Read([]string{dir}, input.Options{}))(t).Documents {
		if service, managed := awsapi.ServiceOf(d.GroupVersionKind().Group); managed {
			kinds, objects = append(kinds, service+"/"+d.GetKind()), append(objects, l.Ref(t, d.GetAPIVersion(), d.GetKind(), "default", d.GetName()))
		}
	}
	for _, o := range objects {
		require.NoError(t, kube.Annotate(t.Context(), o.API, o.GetName(), "crossplane.io/paused", new("true")))
	}
	for _, o := range objects {
		require.NoError(t, o.API.Delete(t.Context(), o.GetName(), metav1.DeleteOptions{}))
		require.NoError(t, kube.StripFinalizers(t.Context(), o.API, o.GetName()))
	}
	return kinds
}
