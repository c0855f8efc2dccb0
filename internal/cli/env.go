package cli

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
	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

const dummyKey = "test"

func (a *app) env() *cobra.Command {
	cmd := &cobra.Command{
		Use: "env", Short: "Print the exports that point kubectl, aws, pulumi and go test at the lab",
		Example: "  eval \"$(awslab env)\"\n  aws s3 ls\n  awslab env --shell fish | source",
	}
	shell := cmd.Flags().String("shell", "sh", "sh, bash, zsh or fish")
	return action(cmd, func(ctx context.Context) error {
		if shells := []string{"sh", "bash", "zsh", "fish"}; !slices.Contains(shells, *shell) {
			return fmt.Errorf("--shell: %q is not a shell that env serves; %s", *shell, suggest.Hint(*shell, shells))
		}
		t, client, err := a.reach(ctx)
		switch {
		case err != nil:
			return err
		case !t.cfg.Lab():
			return fmt.Errorf("stack %s uses real AWS, so it has no exports; use your own credentials and Pulumi backend",
				a.stack)
		case !t.lab.Exists():
			return fmt.Errorf("stack %s %w; run `%s`", a.stack, errNoLab, a.command("up"))
		}
		endpoint, err := t.endpoint(ctx, client)
		if err != nil {
			return err
		}
		set, unset, err := t.exports(endpoint)
		if err != nil {
			return err
		}
		if t.kind != driver.Embedded {
			t.warnAboutOldCLI(ctx)
		}
		// A shell reads this, and needs each path as it is.
		_, err = fmt.Fprint(ui.Raw(a.Out), script(*shell, set, unset))
		return err
	})
}

// envCommand is the line that the user's own shell needs.
func (a *app) envCommand() string {
	if filepath.Base(os.Getenv("SHELL")) == "fish" {
		return a.command("env --shell fish") + " | source"
	}
	return `eval "$(` + a.command("env") + `)"`
}

func script(shell string, set map[string]string, unset []string) string {
	var text strings.Builder
	if shell != "fish" {
		fmt.Fprintln(&text, "unset", strings.Join(unset, " "))
		for _, name := range slices.Sorted(maps.Keys(set)) {
			fmt.Fprintf(&text, "export %s=%s\n", name, shellescape.Quote(set[name]))
		}
		return text.String()
	}
	for _, name := range unset {
		fmt.Fprintf(&text, "set --erase --global %s\n", name)
	}
	// Unlike sh, fish reads backslashes inside single quotes. It splits PATH at its colons by itself.
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for _, name := range slices.Sorted(maps.Keys(set)) {
		fmt.Fprintf(&text, "set --global --export %s '%s'\n", name, escape.Replace(set[name]))
	}
	// Otherwise the status would be that of erasing a variable that was not set.
	return text.String() + "true\n"
}

var awsVersion = regexp.MustCompile(`^aws-cli/((\d)\.\d+\.\d+)`)

// warnAboutOldCLI names an AWS CLI that would ignore AWS_ENDPOINT_URL, and so call real AWS.
func (a *app) warnAboutOldCLI(ctx context.Context) {
	out, _ := run.Output(ctx, "aws", "--version")
	if m := awsVersion.FindStringSubmatch(out); m != nil {
		if first := map[string]string{"1": "1.29.0", "2": "2.13.0"}[m[2]]; semver.Compare("v"+m[1], "v"+first) < 0 {
			a.ui.Warn(fmt.Sprintf("aws %s ignores AWS_ENDPOINT_URL and would call real AWS; install %s or later", m[1], first))
		}
	}
}

func (t *target) exports(endpoint string) (set map[string]string, unset []string, err error) {
	set = automation.Env(t.lab, t.file)
	maps.Copy(set, map[string]string{
		"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": dummyKey, "AWS_SECRET_ACCESS_KEY": dummyKey,
		"AWS_REGION": t.cfg.Region, "AWS_DEFAULT_REGION": t.cfg.Region, "AWS_EC2_METADATA_DISABLED": "true",
		// The full name also works outside the project's folder.
		"PULUMI_STACK": "organization/" + config.Namespace + "/" + t.stack, stackEnv: t.stack,
		lab.HomeEnv: filepath.Dir(t.lab.Dir), "KUBECONFIG": t.lab.Kubeconfig(), config.ClusterFileEnv: t.clusterFile(),
	})
	bins := []string{t.lab.Path("bin")}
	if installed := automation.InstalledBin(); installed != "" {
		bins = append(bins, installed)
	}
	set["PATH"] = prepend(bins, filepath.SplitList(os.Getenv("PATH")))

	unset = slices.DeleteFunc(labaws.Misleading(), func(name string) bool { return shellescape.Quote(name) != name })
	if t.file.Public() {
		unset = append(unset, "PULUMI_CONFIG_PASSPHRASE")
	}
	if t.driver != nil {
		return set, unset, nil
	}
	set["KUBECONFIG"], err = t.writeKubeconfig()
	return set, unset, err
}

func prepend(first, list []string) string {
	rest := slices.DeleteFunc(list, func(entry string) bool { return slices.Contains(first, entry) })
	return strings.Join(slices.Concat(first, rest), string(os.PathListSeparator))
}
