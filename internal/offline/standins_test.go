package offline

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/versions"
)

func TestOnlyWhatIsStillAStandInIsNamedAsOne(t *testing.T) {
	const provider, emulator = "AWS provider (on terraform-provider-aws)", "LocalStack (on moto)"
	const plugin = "Pulumi's Kubernetes provider (at commit f47bc2d6 of January 2026)"
	aws := func(name string) string { return versions.PackageSource + name }
	for _, c := range []struct{ loaded, want []string }{
		{nil, []string{provider, plugin, emulator}},
		{[]string{aws("provider-aws-s3:v2.7.0"), "docker.io/localstack/localstack:4.14.0"}, []string{provider, plugin, emulator}},
		{[]string{aws("provider-aws-s3:v2.6.0")}, []string{"AWS provider for family, iam (on terraform-provider-aws)", plugin, emulator}},
		{[]string{versions.LocalStackImage}, []string{provider, plugin}},
		{[]string{aws("provider-aws-s3:v2.6.0"), aws("provider-aws-iam:v2.6.0"), aws("provider-family-aws:v2.6.0")}, []string{plugin, emulator}},
	} {
		l := &lab.Lab{}
		for _, name := range c.loaded {
			l.Loaded = append(l.Loaded, lab.Image{Name: name})
		}
		v := Embedded{}.Values(l, driver.Needs{
			Services: []string{"iam", "s3"}, ProviderVersion: "v2.6.0", LocalStackImage: versions.LocalStackImage,
		})
		// The function is named for as long as its module and its image differ.
		v.StandIns = slices.DeleteFunc(v.StandIns, func(s string) bool { return strings.HasPrefix(s, versions.FunctionName) })
		assert.Equal(t, c.want, v.StandIns, c.loaded)
		assert.Equal(t, c.want[len(c.want)-1] == emulator, v.LocalStack.Capabilities.Services != nil, c.loaded)
	}
}

func TestEveryImageOfAnEngineHasItsProgram(t *testing.T) {
	var images []string
	for _, e := range engine.All() {
		images = slices.AppendSeq(images, maps.Values(e.Images))
	}
	assert.ElementsMatch(t, images, slices.Collect(maps.Keys(tools.Servers)))
	for image, tool := range tools.Servers {
		assert.Contains(t, tool.Recipe+" ", "="+image[strings.LastIndex(image, ":")+1:]+" ", image)
	}
}

func TestOnlyAnApplicationsImageIsLoadedWithNoRestart(t *testing.T) {
	platform := []lab.Image{
		{Name: versions.PackageSource + "function-mine:v0.0.0", Package: "function-mine"},
		{Name: versions.LocalStackImage},
		{Name: "docker.io/me/emulator:1"},
		{Name: versions.Mirrored("mirror.example.com", versions.TraefikImage)},
	}
	applications := []lab.Image{{Name: "docker.io/library/app:1"}, {Name: "docker.io/me/emulator:2"}}
	l := &lab.Lab{Record: lab.Record{Loaded: slices.Concat(platform, applications)}}
	gotPlatform, gotApplications := sortLoaded(l, driver.Needs{LocalStackImage: "me/emulator:1"})
	assert.Equal(t, platform, gotPlatform)
	assert.Equal(t, applications, gotApplications)
}
