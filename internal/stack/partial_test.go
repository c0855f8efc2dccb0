package stack

import (
	"context"
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

const (
	partialLab = `{"format": 1, "cluster": "embedded", "onlyServices": ["iam", "s3"]}`
	growingLab = `{"format": 1, "cluster": "embedded", "growing": true}`
)

// installer is a fakeCluster that notes the config which the program would get.
type installer struct {
	fakeCluster
	stopped bool
	got     *config.Config
}

func (i *installer) Running(context.Context, *lab.Lab) bool { return !i.stopped }

func (i *installer) Start(_ context.Context, _ *ui.Printer, l *lab.Lab, _ driver.Needs) error {
	own, err := config.ReadFile("Pulumi.lab.yaml")
	if err != nil {
		return err
	}
	cluster, err := config.ReadFile(l.ClusterFile())
	if err != nil {
		return err
	}
	i.got, err = config.Load(l.Stack, own, cluster)
	if err != nil {
		return err
	}
	return errNoStart
}

func TestATestInstallsWhatItNeeds(t *testing.T) {
	const whole = "the whole lab"
	s3 := []string{"s3"}
	for name, c := range map[string]struct {
		record, setting string
		stopped         bool
		needs           []string
		// want is whole, the packages of a lab without the catalog, or nil if nothing is installed.
		want any
	}{
		"a new lab":                      {needs: s3, want: s3},
		"a new lab for the catalog":      {want: whole},
		"a stack file lists services":    {setting: "services: [sqs]", needs: s3, want: []string{"sqs"}},
		"a stack file has a catalog":     {setting: "catalog: {enabled: true}", needs: s3, want: whole},
		"a whole lab runs":               {record: embeddedLab, needs: s3},
		"a whole lab is stopped":         {record: embeddedLab, stopped: true, needs: s3, want: whole},
		"a partial lab has it":           {record: partialLab, needs: s3},
		"a partial lab is stopped":       {record: partialLab, stopped: true, needs: s3, want: []string{"iam", "s3"}},
		"a partial lab lacks a service":  {record: partialLab, needs: []string{"s3", "sqs"}, want: whole},
		"a partial lab lacks a catalog":  {record: partialLab, want: whole},
		"its growth was cut short":       {record: growingLab, needs: s3, want: whole},
		"the stack file has been edited": {record: partialLab, setting: "catalog: {enabled: true}", needs: s3, want: whole},
	} {
		t.Run(name, func(t *testing.T) {
			free, err := net.Listen("tcp", "127.0.0.1:0")
			require.NoError(t, err)
			require.NoError(t, free.Close())
			settings := []string{fmt.Sprintf("localstack: {ingress: {port: %d}}", free.Addr().(*net.TCPAddr).Port)}
			if c.setting != "" {
				settings = append(settings, c.setting)
			}
			files := map[string]string{"Pulumi.lab.yaml": testutil.StackFile(settings...)}
			if c.record != "" {
				files["home/lab/lab.json"] = c.record
			}
			project(t, files)
			cluster := &installer{stopped: c.stopped}
			_, err = StartLab(t.Context(), options(cluster), UpFlags{Cluster: driver.Embedded}, c.needs, "")
			if c.want == nil {
				assert.Nil(t, cluster.got)
				return
			}
			require.ErrorIs(t, err, errNoStart)
			if c.want == whole {
				assert.True(t, *cluster.got.Catalog.Enabled)
				assert.Subset(t, cluster.got.Packages(), []string{"iam", "s3", "sqs"})
			} else {
				assert.False(t, *cluster.got.Catalog.Enabled)
				assert.Equal(t, c.want, cluster.got.Packages())
			}
			if c.record == partialLab {
				l, err := lab.Open("lab")
				require.NoError(t, err)
				assert.False(t, l.Serves(nil), "the update has failed, so the lab is not whole")
			}
		})
	}
}

func TestAPartialLabIsWholeToChecksAndAfterUp(t *testing.T) {
	project(t, map[string]string{"Pulumi.lab.yaml": testutil.StackFile("timeout: 3m"), "home/lab/lab.json": partialLab})
	cluster := &installer{}
	s, err := Open(options(cluster), "")
	require.NoError(t, err)
	assert.Equal(t, []string{"iam", "s3"}, s.Config.Packages(), "status must miss nothing")

	checked, err := OpenToCheck(options(cluster), "")
	require.NoError(t, err)
	assert.Contains(t, checked.Config.Packages(), "sqs")
	assert.True(t, *checked.Config.Catalog.Enabled)

	_, err = Up(t.Context(), options(cluster), UpFlags{Cluster: driver.Auto})
	require.ErrorIs(t, err, errNoStart)
	assert.Equal(t, checked.Config.Packages(), cluster.got.Packages())

	s, err = Open(options(cluster), "")
	require.NoError(t, err)
	assert.False(t, s.Lab.Serves(nil), "a test must try again what has failed")
	require.NoError(t, endGrowth(s))
	l, err := lab.Open("lab")
	require.NoError(t, err)
	assert.True(t, l.Serves(nil))
}
