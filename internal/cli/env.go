package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/cli/automation"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/platform/config"
)

func (a *app) env() *cobra.Command {
	return action(&cobra.Command{
		Use: "env", Short: "Print the exports that point kubectl, aws, pulumi and go test at the lab",
		Example: "  eval \"$(awslab env)\"\n  aws s3 ls",
	}, func(ctx context.Context) error {
		t, _, err := a.reach(ctx)
		switch {
		case err != nil:
			return err
		case !t.cfg.Lab():
			return fmt.Errorf("stack %s uses real AWS, so it has no exports; use your own credentials and Pulumi backend",
				a.stack)
		case !t.lab.Exists():
			return fmt.Errorf("stack %s %w; run `%s`", a.stack, errNoLab, a.command("up"))
		}
		set, unset, err := t.exports()
		if err != nil {
			return err
		}
		fmt.Fprintln(a.Out, "unset", strings.Join(unset, " "))
		for _, name := range slices.Sorted(maps.Keys(set)) {
			fmt.Fprintf(a.Out, "export %s=%s\n", name, shellescape.Quote(set[name]))
		}
		return nil
	})
}

func (t *target) exports() (set map[string]string, unset []string, err error) {
	set = automation.Env(t.lab, t.file)
	maps.Copy(set, map[string]string{
		"AWS_ENDPOINT_URL": t.cfg.Outputs().Endpoints.External, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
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

	// Any of these would send a call to real AWS, or with a real identity.
	unset = []string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "AWS_ENDPOINT_URL_") && shellescape.Quote(name) == name {
			unset = append(unset, name)
		}
	}
	if t.file.Public() {
		unset = append(unset, "PULUMI_CONFIG_PASSPHRASE")
	}
	if t.driver != nil {
		return set, unset, nil
	}
	// The first file of the list decides the current context, so no credential is copied.
	set["KUBECONFIG"] = prepend([]string{t.lab.Kubeconfig()}, kube.Rules(t.cfg.Kubeconfig).GetLoadingPrecedence())
	return set, unset, clientcmd.WriteToFile(api.Config{CurrentContext: t.cfg.KubeContext}, t.lab.Kubeconfig())
}

func prepend(first, list []string) string {
	rest := slices.DeleteFunc(list, func(entry string) bool { return slices.Contains(first, entry) })
	return strings.Join(slices.Concat(first, rest), string(os.PathListSeparator))
}
