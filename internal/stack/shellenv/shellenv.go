// Package shellenv works out the variables after which kubectl, aws, pulumi and go test address a lab.
package shellenv

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/mod/semver"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// Exports are changes to a shell's variables.
type Exports struct {
	Set   map[string]string
	Unset []string
}

// Of returns the exports of a running lab.
func Of(ctx context.Context, o stack.Options) (Exports, error) {
	s, err := stack.Open(o, "")
	if err != nil {
		return Exports{}, err
	}
	if !s.Config.Lab() {
		return Exports{}, fmt.Errorf("stack %s uses real AWS, so it has no exports; "+
			"use your own credentials and Pulumi backend", s.Name)
	}
	running, err := s.Live(ctx)
	if err != nil {
		return Exports{}, err
	}
	if !s.Lab.Exists() {
		return Exports{}, lab.NotYet(s.Name)
	}
	endpoint, err := running.Endpoint(ctx)
	if err != nil {
		return Exports{}, err
	}
	exports := exportsOf(s, endpoint)
	if s.Lab.Cluster == driver.Existing {
		exports.Set["KUBECONFIG"], err = writeKubeconfig(s)
		if err != nil {
			return Exports{}, err
		}
	}
	if s.Lab.Cluster != driver.Embedded {
		warnOfOldCLI(ctx, s.Out)
	}
	return exports, nil
}

func exportsOf(s *stack.Stack, endpoint string) Exports {
	bins := []string{s.Lab.Path("bin")}
	installed := automation.InstalledBin()
	if installed != "" {
		bins = append(bins, installed)
	}
	set := map[string]string{
		"AWS_ENDPOINT_URL":          endpoint,
		"AWS_ACCESS_KEY_ID":         labaws.Key,
		"AWS_SECRET_ACCESS_KEY":     labaws.Key,
		"AWS_REGION":                s.Config.Region,
		"AWS_DEFAULT_REGION":        s.Config.Region,
		"AWS_EC2_METADATA_DISABLED": "true",
		// The full name also works outside the project's folder.
		"PULUMI_STACK":        "organization/" + config.Namespace + "/" + s.Name,
		"KUBECONFIG":          s.Lab.Kubeconfig(),
		"PATH":                prepend(bins, filepath.SplitList(os.Getenv("PATH"))),
		lab.StackEnv:          s.Name,
		lab.HomeEnv:           filepath.Dir(s.Lab.Dir),
		config.ClusterFileEnv: s.ClusterFile(),
	}
	maps.Copy(set, automation.Env(s.Lab, s.File))

	// A name that needs quotes is not one that a shell can unset.
	unset := slices.DeleteFunc(labaws.Misleading(), func(name string) bool { return shellescape.Quote(name) != name })
	if s.File.Public() {
		unset = append(unset, "PULUMI_CONFIG_PASSPHRASE")
	}
	return Exports{Set: set, Unset: unset}
}

// prepend returns a list of paths that starts with first, and has none of those twice.
func prepend(first, list []string) string {
	rest := slices.DeleteFunc(list, func(entry string) bool { return slices.Contains(first, entry) })
	return strings.Join(slices.Concat(first, rest), string(os.PathListSeparator))
}

var awsVersion = regexp.MustCompile(`^aws-cli/((\d)\.\d+\.\d+)`)

// warnOfOldCLI names an AWS CLI that would ignore AWS_ENDPOINT_URL, and so call real AWS.
func warnOfOldCLI(ctx context.Context, out *ui.Printer) {
	printed, _ := run.Output(ctx, "aws", "--version")
	match := awsVersion.FindStringSubmatch(printed)
	if match == nil {
		return
	}
	version, major := match[1], match[2]
	oldest := map[string]string{"1": "1.29.0", "2": "2.13.0"}[major]
	if semver.Compare("v"+version, "v"+oldest) < 0 {
		out.Warn(fmt.Sprintf("aws %s ignores AWS_ENDPOINT_URL and would call real AWS; install %s or later",
			version, oldest))
	}
}
