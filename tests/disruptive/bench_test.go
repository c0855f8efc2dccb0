//go:build disruptive

package disruptive

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func timed(b *testing.B, unit string, work func()) float64 {
	start := time.Now()
	work()
	seconds := time.Since(start).Seconds()
	b.ReportMetric(seconds, unit)
	return seconds
}

// memory is the proportional set size of all the lab's processes, in GiB, and the part of it that no file backs.
func (l *lab) memory(t testing.TB) (total, private float64) {
	for _, pid := range l.processes(t) {
		rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
		if m := regexp.MustCompile(`(?s)Pss: +(\d+).*Pss_Anon: +(\d+)`).FindSubmatch(rollup); m != nil {
			total += kit.Must(strconv.ParseFloat(string(m[1]), 64))(t) / (1 << 20)
			private += kit.Must(strconv.ParseFloat(string(m[2]), 64))(t) / (1 << 20)
		}
	}
	return total, private
}

// reportMemory samples a whole poll, since an engine runs only for a part of each.
func (l *lab) reportMemory(b *testing.B) {
	var sum, private, peak, samples float64
	for start := time.Now(); time.Since(start) < defaults.Poll(true); time.Sleep(time.Second) {
		total, own := l.memory(b)
		sum, private, peak, samples = sum+total, private+own, max(peak, total), samples+1
	}
	b.ReportMetric(sum/samples, "GiB-mean")
	b.ReportMetric(private/samples, "GiB-private")
	b.ReportMetric(peak, "GiB-peak")
}

func BenchmarkEverydayCommands(b *testing.B) {
	l := ownLab(b, config{})
	timed(b, "s/up", func() { b.Log(l.must(b, "up", "--cluster", "embedded")) })
	l.connect(b)
	l.Wait(b, l.apply(b, "default", kit.Example(b, "quickstart/resources.yaml"))...)
	l.reportMemory(b)
	for _, unit := range []string{"s/up-unchanged-first", "s/up-unchanged"} {
		timed(b, unit, func() { require.Contains(b, l.must(b, "up"), "no changes") })
	}
	timed(b, "s/reset", func() { l.must(b, "reset", "--yes") })
	l.must(b, "stop")
	timed(b, "s/up-after-stop", func() { l.must(b, "up") })
}

func mixedResources(prefix string, count int) string {
	var manifest strings.Builder
	for i := range count {
		name := fmt.Sprint(prefix, i)
		manifest.WriteString([]string{
			kit.Resource("s3", "Bucket", name, ""), kit.Resource("iam", "Role", name, kit.RoleFields), kit.Resource("dynamodb", "Table", name, kit.TableFields),
			kit.Resource("sqs", "Queue", name, "name: "+name), kit.Resource("sns", "Topic", name, ""),
		}[i%5])
	}
	return manifest.String()
}

// reportStatus times several runs, since each meets another part of the poll.
func (l *lab) reportStatus(b *testing.B, healthy int) {
	const runs = 5
	var seconds []float64
	var cpu time.Duration
	for range runs {
		cmd := l.command(l.binary, "status")
		start := time.Now()
		printed, _, err := kit.Run(cmd)
		seconds = append(seconds, time.Since(start).Seconds())
		require.NoError(b, err)
		require.Contains(b, printed, fmt.Sprint(healthy, " are healthy"))
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	slices.Sort(seconds)
	b.ReportMetric(seconds[runs/2], "s/status")
	b.ReportMetric(seconds[runs-1], "s/status-slowest")
	b.ReportMetric(cpu.Seconds()/runs, "CPU-s/status")
}

// BenchmarkManyResources gives each size a new lab.
func BenchmarkManyResources(b *testing.B) {
	var few float64
	for _, count := range []int{500, 5000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			l := ownLab(b, config{})
			l.up(b, nil, "--cluster", "embedded")
			l.Timeout = 30 * time.Minute
			manifest := mixedResources("many-", count)
			seconds := timed(b, "s/ready", func() { l.Wait(b, l.apply(b, "default", manifest)...) })
			if count == 500 {
				few = seconds
			} else if few > 0 {
				b.ReportMetric(seconds/few, "times-500")
			}
			memory, _ := l.memory(b)
			b.ReportMetric(memory, "GiB")
			l.reportStatus(b, count)
			timed(b, "s/kubectl-get", func() {
				kit.Must(l.shell("kubectl", "get", "managed", "--all-namespaces", "--output", "json"))(b)
			})

			restarts := 0
			for _, pod := range kit.Must(l.Kube.CoreV1().Pods("").List(b.Context(), metav1.ListOptions{}))(b).Items {
				restarts += int(pod.Status.ContainerStatuses[0].RestartCount)
			}
			b.ReportMetric(float64(restarts), "restarts")
			// The provider logs every failure, but may drop its event.
			failures := 0
			for _, service := range []string{"s3", "iam", "dynamodb", "sqs", "sns"} {
				log := kit.Must(l.shell("kubectl", "logs", "--namespace", kube.CrossplaneNamespace, "--tail=-1",
					"--selector", "pkg.crossplane.io/provider="+kube.ProviderName(service)))(b)
				require.Contains(b, log, "stand-in")
				failures += strings.Count(log, "cannot create")
			}
			b.ReportMetric(float64(failures), "failed-creates")
		})
	}
}

// BenchmarkFirstRun is `make build` and `awslab up` with no module, build or package in any cache.
func BenchmarkFirstRun(b *testing.B) {
	l := ownLab(b, config{})
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "XDG_CACHE_HOME", "MAMBA_ROOT_PREFIX", "CONDA_PKGS_DIRS"} {
		l.env = append(l.env, name+"="+filepath.Join(l.dir, name))
	}
	const script = `make -C "$0" build BIN="$PWD/awslab" && echo "✔ make build (${SECONDS}s)" >&2 && ./awslab up --cluster embedded`
	cmd := l.command("bash", "-c", script, testutil.Root())
	start := time.Now()
	_, log, err := kit.Run(cmd)
	require.NoError(b, err)
	b.ReportMetric(time.Since(start).Minutes(), "min")
	b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Minutes(), "CPU-min")
	// A benchmark's own log is cut after ten lines.
	fmt.Println(strings.Join(regexp.MustCompile(`(?m)^✔.*`).FindAllString(log, -1), "\n"))
}

// dump writes the objects of some parts as a person would have kept them.
func (l *lab) dump(b *testing.B, file, kinds, parts string) {
	var list unstructured.UnstructuredList
	require.NoError(b, list.UnmarshalJSON([]byte(kit.Must(l.shell("kubectl", "get", kinds, "--all-namespaces", "--output", "json", "--selector", kube.PartLabel+" in ("+parts+")"))(b))))
	require.NotEmpty(b, list.Items, file)
	var text []byte
	for _, o := range list.Items {
		kept := unstructured.Unstructured{Object: o.Object}
		name, namespace, labels := o.GetName(), o.GetNamespace(), o.GetLabels()
		delete(kept.Object, "status")
		delete(kept.Object, "metadata")
		unstructured.RemoveNestedField(kept.Object, "spec", "volumeName")
		kept.SetName(name)
		kept.SetNamespace(namespace)
		kept.SetLabels(labels)
		text = append(text, kit.Must(kept.MarshalJSON())(b)...)
	}
	require.NoError(b, os.WriteFile(filepath.Join(l.dir, file), text, 0o600))
}

// BenchmarkFirstBucket sets awslab beside baseline.sh, each on a new, empty cluster.
func BenchmarkFirstBucket(b *testing.B) {
	_, err := exec.LookPath("helm")
	require.NoError(b, err, "the baseline needs helm, which .ci/tools gets")
	l := ownLab(b, config{})
	bucket := filepath.Join(l.dir, "bucket.yaml")
	require.NoError(b, os.WriteFile(bucket, []byte(kit.Resource("s3", "Bucket", "first", "")), 0o600))
	emptyCluster(b, l)
	ours := timed(b, "s/awslab", func() {
		l.must(b, "up")
		kit.Must(l.shell("sh", "-c", `kubectl apply -f "$0" && kubectl wait --for=condition=Ready --timeout=5m -f "$0"`, bucket))(b)
	})
	const policies = "validatingadmissionpolicies,validatingadmissionpolicybindings,"
	l.dump(b, "1-emulator.json", "namespaces,serviceaccounts,clusterroles,clusterrolebindings,ingressclasses,persistentvolumeclaims,services,deployments,ingresses", "ingress,localstack")
	l.dump(b, "2-runtime.json", "imageconfigs,serviceaccounts,deploymentruntimeconfigs,managedresourceactivationpolicies", "provider,catalog")
	l.dump(b, "2-mirror.json", "imageconfigs", "crossplane")
	l.dump(b, "3-packages.json", "providers.pkg.crossplane.io,functions.pkg.crossplane.io", "provider,catalog")
	l.dump(b, "4-configs.json", policies+"secrets,configmaps,serviceaccounts,clusterroles,clusterrolebindings,deployments,providerconfigs.aws.upbound.io,clusterproviderconfigs,compositions,xrd", "providerconfig,catalog,guard")
	values := kit.Must(l.shell("helm", "get", "values", "crossplane", "--namespace", kube.CrossplaneNamespace, "--output", "yaml"))(b)
	require.NoError(b, os.WriteFile(filepath.Join(l.dir, "values.yaml"), []byte(values), 0o600))

	l.must(b, "down", "--yes")
	emptyCluster(b, l)
	baseline := timed(b, "s/baseline", func() {
		kit.Must(l.shell("sh", filepath.Join(testutil.Root(), "tests/disruptive/testdata/baseline.sh"), l.dir, tools.Crossplane.Path("cluster/charts/crossplane")))(b)
	})
	b.ReportMetric(ours/baseline, "awslab/baseline")
}
