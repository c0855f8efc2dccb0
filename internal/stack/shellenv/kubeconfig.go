package shellenv

import (
	"os"
	"path/filepath"
	"slices"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/stack"
)

// writeKubeconfig selects the context of a cluster of the user's, and returns the value for KUBECONFIG.
// The first file of that list decides the current context, so no stored credential is copied.
func writeKubeconfig(s *stack.Stack) (string, error) {
	own := s.Lab.Kubeconfig()
	files := kube.Rules(s.Config.Kubeconfig).GetLoadingPrecedence()
	files = slices.DeleteFunc(files, func(file string) bool { return file == own })
	theirs, err := (&clientcmd.ClientConfigLoadingRules{Precedence: files}).Load()
	if err != nil {
		return "", err
	}
	ours := api.Config{CurrentContext: s.Config.KubeContext}
	user, plugin := awsSignIn(theirs, s.Config.KubeContext)
	if plugin != nil {
		// The first file also decides how a user signs in. The plugin's own variables come last, and so win.
		plugin.Env = append(outsideLab(profileOf(own, user)), plugin.Env...)
		ours.AuthInfos = map[string]*api.AuthInfo{user: {Exec: plugin}}
		key := os.Getenv("AWS_ACCESS_KEY_ID")
		if key != "" && key != labaws.Key {
			s.Out.Warn("the cluster signs you in with the AWS keys of this shell, which these exports replace; " +
				"put them in a profile, and set AWS_PROFILE before `awslab env`")
		}
	}
	return prepend([]string{own}, files), clientcmd.WriteToFile(ours, own)
}

// awsSignIn returns a context's user and credential plugin, if that calls AWS as `aws eks get-token` does.
func awsSignIn(kubeconfig *api.Config, contextName string) (user string, plugin *api.ExecConfig) {
	context := kubeconfig.Contexts[contextName]
	if context == nil {
		return "", nil
	}
	info := kubeconfig.AuthInfos[context.AuthInfo]
	if info == nil || info.Exec == nil {
		return "", nil
	}
	if !slices.Contains([]string{"aws", "aws-iam-authenticator", "aws-vault"}, filepath.Base(info.Exec.Command)) {
		return "", nil
	}
	return context.AuthInfo, info.Exec
}

// outsideLab undoes the exports that would make a credential plugin sign with dummy keys or call the lab.
func outsideLab(profile string) []api.ExecEnvVar {
	variables := []api.ExecEnvVar{
		{Name: "AWS_ACCESS_KEY_ID"}, {Name: "AWS_SECRET_ACCESS_KEY"},
		{Name: "AWS_ENDPOINT_URL"}, {Name: "AWS_EC2_METADATA_DISABLED"},
	}
	if profile != "" {
		variables = append(variables, api.ExecEnvVar{Name: "AWS_PROFILE", Value: profile})
	}
	return variables
}

// profileOf returns the shell's AWS profile. If an earlier `awslab env` has unset that, it is in the lab's kubeconfig.
func profileOf(labKubeconfig, user string) string {
	profile := os.Getenv("AWS_PROFILE")
	if profile != "" || os.Getenv("AWS_ACCESS_KEY_ID") != labaws.Key {
		return profile
	}
	earlier, err := clientcmd.LoadFromFile(labKubeconfig)
	if err != nil || earlier.AuthInfos[user] == nil || earlier.AuthInfos[user].Exec == nil {
		return ""
	}
	for _, variable := range earlier.AuthInfos[user].Exec.Env {
		if variable.Name == "AWS_PROFILE" {
			profile = variable.Value
		}
	}
	return profile
}
